#include "lib/text/unspaced.h"

#include <math.h>

enum {
    /* A long stretch is cut a piece at a time. A piece's last words may be cut wrongly, so the
     * next piece begins with them. */
    PIECE_CHARACTERS = 160,
    DOUBTFUL_WORDS = 4,
    LEXICON_MAX_LETTERS = 20,
    UNKNOWN_LETTER_LOG_PROBABILITY = -12,
    /* 5 Han characters, 8 of Hiragana, 10 of Thai or 15 of Katakana. */
    UNSEGMENTED_WEIGHT = 30,
};

bool spillgram_looks_unsegmented(struct text_source *source, struct text run)
{
    unsigned weight = 0;
    for (const char *at = run.bytes; at < text_end(run) && weight < UNSEGMENTED_WEIGHT;) {
        int32_t code = utf8_next(&at, text_end(run));
        if (!(character_traits(source, code) & CHARACTER_UNSPACED))
            continue;
        bool is_katakana = (code >= 0x30a0 && code < 0x3400) || (code >= 0xff66 && code <= 0xff9f);
        weight += code < 0x3000 ? 3 : is_katakana ? 2 : code < 0x30a0 ? 4 : 6;
    }
    return weight >= UNSEGMENTED_WEIGHT;
}

/* Stores where each letter starts, and then the text's length. Returns the number of letters. */
static size_t find_letters(struct text_source *source, struct text text, uint16_t *starts)
{
    size_t count = 0;
    for (const char *at = text.bytes; at < text_end(text);) {
        starts[count] = (uint16_t)(at - text.bytes);
        count += !!(character_traits(source, utf8_next(&at, text_end(text))) & CHARACTER_UNSPACED);
    }
    starts[count] = (uint16_t)text.length;
    return count;
}

size_t spillgram_cut_by_lexicon(struct text_source *source, const struct text_lexicon *lexicon,
                                struct text text, bool completes, uint16_t ends[RUN_MAX_CHARACTERS])
{
    uint16_t starts[RUN_MAX_CHARACTERS + 1];
    size_t letters = find_letters(source, text, starts);
    /* The best way to cut what follows each letter, and its first word's letters; 0 if unknown. */
    float best[RUN_MAX_CHARACTERS + 1];
    uint8_t lengths[RUN_MAX_CHARACTERS + 1];
    best[letters] = 0;
    for (size_t from = letters; from--;) {
        best[from] = best[from + 1] + UNKNOWN_LETTER_LOG_PROBABILITY;
        lengths[from] = 0;
        for (size_t to = from + 1; to <= letters && to - from <= LEXICON_MAX_LETTERS; to++) {
            struct text word = text_between(text.bytes + starts[from], text.bytes + starts[to]);
            float score = lexicon->log_probability(lexicon->model, word, false) + best[to];
            if (completes && to == letters)
                score = fmaxf(score, lexicon->log_completion(lexicon->model, word, false));
            if (score > best[from]) {
                best[from] = score;
                lengths[from] = (uint8_t)(to - from);
            }
        }
    }
    size_t count = 0;
    for (size_t at = 0; at < letters; ends[count++] = starts[at]) {
        if (lengths[at])
            at += lengths[at];
        else
            while (at < letters && !lengths[at])
                at++;
    }
    return count;
}

static bool goes_on_stretch(struct character character)
{
    return character.traits & (CHARACTER_UNSPACED | CHARACTER_MARK);
}

/* Normalizing keeps the number of letters, so that many letters on is the same place in the text
 * as in its spelling. */
static const char *past_letters(struct text_source *source, const char *at, size_t letters)
{
    for (struct character next; goes_on_stretch(next = character_at(source, at)); at = next.after)
        if (next.traits & CHARACTER_UNSPACED && letters-- == 0)
            break;
    return at;
}

static const char *past_spelled(struct scanner *scanner, struct text spelled)
{
    uint16_t starts[RUN_MAX_CHARACTERS + 1];
    return past_letters(&scanner->source, scanner->cursor,
                        find_letters(&scanner->source, spelled, starts));
}

void spillgram_take_unspaced(struct scanner *scanner)
{
    struct text_source *source = &scanner->source;
    const char *end = scanner->cursor;
    struct character next = character_at(source, end);
    for (size_t count = 0; goes_on_stretch(next) && count < PIECE_CHARACTERS; count++) {
        end = next.after;
        next = character_at(source, end);
    }
    char bytes[RUN_MAX_BYTES + WORD_PADDING_BYTES];
    struct text piece = spillgram_fold_spelling(source, text_between(scanner->cursor, end), bytes);
    if (!piece.length) {
        scanner_skip(scanner);
        scanner->cursor = end;
        return;
    }
    memset(bytes + piece.length, 0, WORD_PADDING_BYTES);
    uint16_t ends[RUN_MAX_CHARACTERS] = {(uint16_t)piece.length};
    size_t count = scanner->cut_words ? scanner->cut_words(scanner, piece, ends) : 1;
    size_t sure = goes_on_stretch(next) && count > DOUBTFUL_WORDS ? count - DOUBTFUL_WORDS : count;
    size_t taken = sure < ITEM_MAX_WORDS ? sure : ITEM_MAX_WORDS, start = 0;
    for (size_t i = 0; i < taken; i++) {
        start = i ? ends[i - 1] : 0;
        scanner_put_word(scanner, text_between(bytes + start, bytes + ends[i]),
                         WORD_FOLDS | WORD_NEEDS_RULES);
    }
    if (taken == count && next.traits & CHARACTER_TEXT_END)
        scanner->unfinished = past_spelled(scanner, (struct text){bytes, start});
    scanner->cursor =
        taken == count ? end : past_spelled(scanner, (struct text){bytes, ends[taken - 1]});
}
