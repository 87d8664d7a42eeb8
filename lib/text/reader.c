#include "lib/text/reader.h"

#include "lib/text/stops.h"
#include "lib/text/unspaced.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

enum {
    BLOCK_BYTES = 16,
    /* Two forms of the item's words, and a third of a sentence's first word. */
    ITEM_MAX_BYTES = 3 * RUN_MAX_BYTES,
    PLAIN_TOKENS = TEXT_READER_TOKENS - ITEM_MAX_TOKENS,
};

_Static_assert(PLAIN_TOKENS *BLOCK_BYTES + 2 * ITEM_MAX_BYTES <=
                   sizeof((struct text_reader){0}).bytes,
               "a batch has room for its words");

/* In the vector extension of GCC and clang, which becomes SSE2, NEON or plain arithmetic. */
typedef int8_t block __attribute__((vector_size(BLOCK_BYTES)));

static struct text_reader *reader_of(struct scanner *scanner)
{
    return (struct text_reader *)(void *)((char *)scanner - offsetof(struct text_reader, scanner));
}

static struct text keep(struct text_reader *reader, struct text text)
{
    char *copy = memcpy(reader->bytes + reader->byte_count, text.bytes, text.length);
    reader->byte_count += text.length;
    return (struct text){copy, text.length};
}

/* A word's token is its place among the item's words. */
static uint32_t number_word(struct scanner *scanner, struct text raw, unsigned flags)
{
    struct text_reader *reader = reader_of(scanner);
    struct text_token token = {TOKEN_FIRST_SPELLING, raw, raw};
    if (flags & WORD_FOLDS ||
        (raw.length > WORD_MAX_CHARACTERS && scanner->kind != TOKENIZER_WHITESPACE)) {
        struct folded folded;
        if (!spillgram_fold_word(&scanner->source, raw, &folded))
            return TOKEN_SKIP;
        token.word = keep(reader, folded.word);
        token.spelling = keep(reader, folded.spelling);
    }
    reader->item_words[reader->item_word_count] = token;
    return (uint32_t)(TOKEN_FIRST_SPELLING + reader->item_word_count++);
}

static size_t cut_by_lexicon(struct scanner *scanner, struct text text,
                             uint16_t ends[RUN_MAX_CHARACTERS])
{
    return spillgram_cut_by_lexicon(&scanner->source, &reader_of(scanner)->lexicon, text, false,
                                    ends);
}

static size_t cut_before_unfinished(struct scanner *scanner, struct text text,
                                    uint16_t ends[RUN_MAX_CHARACTERS])
{
    return spillgram_cut_by_lexicon(&scanner->source, &reader_of(scanner)->lexicon, text, true,
                                    ends);
}

/* Only the usual spelling was ever counted after <s>, so it is the likeliest there. */
static struct text usual_spelling(struct text_reader *reader, const struct text_token *token,
                                  word_scorer *score)
{
    const struct text_source *source = &reader->scanner.source;
    char capitalized[RUN_MAX_BYTES], capitals[RUN_MAX_BYTES];
    const struct text candidates[] = {
        token->spelling,
        token->word,
        spillgram_fold_capitalize(source, token->word, 1, capitalized),
        spillgram_fold_capitalize(source, token->word, SIZE_MAX, capitals),
    };
    size_t best = 0;
    float scores[LENGTH_OF(candidates)];
    for (size_t i = 0; i < LENGTH_OF(candidates); i++) {
        scores[i] = score(reader->lexicon.model, candidates[i], true);
        best = scores[i] > scores[best] ? i : best;
    }
    return keep(reader, candidates[best]);
}

static inline void append_marker(struct text_reader *reader, uint32_t marker)
{
    struct text text = token_marker_text(marker);
    reader->tokens[reader->count++] = (struct text_token){marker, text, text};
}

/* An item gives a TOKEN_START together with the word after it. */
static void append_word(struct text_reader *reader, const struct text_token *word)
{
    struct text_token *token = &reader->tokens[reader->count++];
    *token = *word;
    if (reader->settings.keep_case) {
        bool is_first = token > reader->tokens && token[-1].marker == TOKEN_START;
        token->word = is_first && reader->lexicon.log_probability
                          ? usual_spelling(reader, word, reader->lexicon.log_probability)
                          : word->spelling;
    }
}

static void take_item(struct text_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    uint32_t numbers[ITEM_MAX_TOKENS];
    scanner->out = numbers;
    reader->item_word_count = 0;
    reader->at_end = scanner->cursor == scanner->source.end;
    if (reader->at_end)
        spillgram_scanner_finish(scanner);
    else
        scanner_scan(scanner, scanner->cursor + 1, scanner->kind);
    for (const uint32_t *number = numbers; number < scanner->out; number++) {
        if (*number < TOKEN_FIRST_SPELLING)
            append_marker(reader, *number);
        else
            append_word(reader, &reader->item_words[*number - TOKEN_FIRST_SPELLING]);
    }
    scanner->out = NULL;
}

/* Zeros stand for what is past the end. */
ALWAYS_INLINE block block_at(const char *at, const char *end)
{
    if (UNLIKELY(end - at < BLOCK_BYTES)) {
        block last = {0};
        memcpy(&last, at, (size_t)(end - at));
        return last;
    }
    block bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* How many bytes from the first on are set. */
static inline size_t count_leading(block matches)
{
#if defined(__SSE2__)
    return (size_t)__builtin_ctz(~(unsigned)_mm_movemask_epi8((__m128i)matches));
#else
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    if (~halves[0])
        return (size_t)__builtin_ctzll(~halves[0]) / 8;
    return ~halves[1] ? 8 + (size_t)__builtin_ctzll(~halves[1]) / 8 : BLOCK_BYTES;
#endif
}

/* The bytes that part words under `words` and do nothing else, whatever the language. */
static const bool only_parts_words[256] = {
    [' '] = true, [','] = true, ['('] = true, [')'] = true, ['"'] = true, ['/'] = true};

/* Whether the rules would take the ASCII letters before a line end, or before a dot and a
 * separator, as a word, and need know nothing of it for the dot. */
static bool is_plain_last_word(struct scanner *scanner, struct text word)
{
    const char *next = text_end(word), *end = scanner->source.end;
    if (!word.length || next == end || *next == '\n')
        return word.length;
    if (scanner->kind != TOKENIZER_WORDS || *next != '.')
        return false;
    if (next + 1 == end || next[1] == '\n')
        return next + 1 < end || scanner->mode != TEXT_TYPING;
    bool may_be_dotted = scanner->stopped.after_stop && word.bytes[-1] != ' '; /* as in "f.eks." */
    return end - next > 2 && next[1] == ' ' && next[2] >= 'A' && next[2] <= 'Z' && !may_be_dotted &&
           !spillgram_may_be_abbreviation(scanner, word);
}

/* The quick way: takes short ASCII words and the plain punctuation between them, and stops at
 * whatever needs the rules. */
ALWAYS_INLINE void take_plain_words(struct text_reader *reader, enum tokenizer_kind kind,
                                    bool folds)
{
    struct scanner *scanner = &reader->scanner;
    const char *at = scanner->cursor, *end = scanner->source.end;
    struct text_token *token = reader->tokens + reader->count, *first = token;
    char *lower = reader->bytes + reader->byte_count;
    const block special = (block){0} + (int8_t)(scanner->source.language->has_dotless_i ? 'I' : 0);
    for (bool goes_on = true; goes_on && token < reader->tokens + PLAIN_TOKENS;) {
        block bytes = block_at(at, end);
        block small = bytes | 0x20;
        size_t length = count_leading(kind == TOKENIZER_WORDS
                                          ? (small >= 'a') & (small <= 'z') & (bytes != special)
                                          : (bytes > ' ') & (bytes != '<'));
        struct text spelling = {at, length};
        goes_on =
            at + length < end &&
            (kind == TOKENIZER_WORDS ? only_parts_words[(uint8_t)at[length]] : at[length] == ' ');
        if (UNLIKELY(!goes_on) && !is_plain_last_word(scanner, spelling))
            break;
        *token = (struct text_token){TOKEN_FIRST_SPELLING, spelling, spelling};
        if (folds) {
            token->word.bytes = memcpy(lower, &small, sizeof small);
            lower += length;
        }
        token += length > 0;
        at += length + goes_on;
    }
    if (token > first)
        scanner_note_word(scanner, *first->spelling.bytes <= 'Z');
    else if (scanner->field_has_skip)
        scanner->field_has_skip = !memchr(scanner->cursor, ' ', (size_t)(at - scanner->cursor));
    scanner->cursor = at;
    reader->count = (size_t)(token - reader->tokens);
    reader->byte_count = (size_t)(lower - reader->bytes);
}

/* The markers that are owed go before the words, and are taken back if there are none. */
static void take_plain_stretch(struct text_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    size_t before_markers = reader->count;
    if (scanner->owes_opener)
        append_marker(reader, TOKEN_START);
    if (scanner->owes_skip)
        append_marker(reader, TOKEN_SKIP);
    size_t before_words = reader->count;
    if (scanner->kind == TOKENIZER_WHITESPACE)
        take_plain_words(reader, TOKENIZER_WHITESPACE, false);
    else
        take_plain_words(reader, TOKENIZER_WORDS, !reader->settings.keep_case);
    if (reader->count == before_words)
        reader->count = before_markers;
    else
        scanner->owes_opener = scanner->owes_skip = false;
}

static bool has_room_for_item(const struct text_reader *reader)
{
    return reader->count + 2 <= PLAIN_TOKENS &&
           reader->byte_count + PLAIN_TOKENS * BLOCK_BYTES + ITEM_MAX_BYTES <= sizeof reader->bytes;
}

size_t spillgram_text_reader_next(struct text_reader *reader)
{
    const struct scanner *scanner = &reader->scanner;
    reader->count = reader->byte_count = 0;
    while (!reader->at_end && has_room_for_item(reader)) {
        if (scanner->kind != TOKENIZER_LEGACY &&
            !(reader->settings.keep_case && scanner->owes_opener))
            take_plain_stretch(reader);
        take_item(reader);
    }
    return reader->count;
}

void spillgram_text_reader_init(struct text_reader *reader, const struct text_settings *settings,
                                const struct text_lexicon *lexicon)
{
    reader->settings = *settings;
    reader->lexicon = lexicon ? *lexicon : (struct text_lexicon){0};
    reader->at_end = true;
    spillgram_scanner_init(&reader->scanner, settings, number_word,
                           reader->lexicon.log_probability ? cut_by_lexicon : NULL);
}

void spillgram_text_reader_start(struct text_reader *reader, struct text text, enum text_mode mode)
{
    spillgram_scanner_start(&reader->scanner, text, mode);
    reader->at_end = false;
}

bool spillgram_text_reader_in_sentence(const struct text_reader *reader)
{
    return !reader->scanner.owes_opener;
}

struct text spillgram_text_reader_start_completing(struct text_reader *reader, struct text text)
{
    size_t finished = text.length;
    while (finished && !is_field_separator(text.bytes[finished - 1]))
        finished--;
    struct text unfinished = text_of("");
    if (finished < text.length) {
        spillgram_text_reader_start(reader, text_between(text.bytes + finished, text_end(text)),
                                    TEXT_TYPING);
        word_cutter *usual_cutter = reader->scanner.cut_words;
        if (reader->lexicon.log_completion)
            reader->scanner.cut_words = cut_before_unfinished;
        while (!reader->at_end) {
            reader->count = reader->byte_count = 0;
            take_item(reader);
        }
        reader->scanner.cut_words = usual_cutter;
        unfinished = text_between(reader->scanner.unfinished, text_end(text));
    }
    text.length -= unfinished.length;
    spillgram_text_reader_start(reader, text, TEXT_TYPING);
    return unfinished;
}

struct text spillgram_text_fold(const struct text_settings *settings, struct text written,
                                char buffer[TEXT_FOLDED_BYTES])
{
    struct text_source source;
    struct folded folded;
    spillgram_source_init(&source, settings);
    if (settings->kind == TOKENIZER_WHITESPACE || !written.length ||
        !spillgram_fold_word(&source, written, &folded))
        return written;
    struct text word = settings->keep_case ? folded.spelling : folded.word;
    return (struct text){memmove(buffer, word.bytes, word.length), word.length};
}

struct text spillgram_text_reader_fold_prefix(struct text_reader *reader, struct text written,
                                              char buffer[TEXT_FOLDED_BYTES])
{
    struct folded folded;
    if (!reader->settings.keep_case || !reader->lexicon.log_completion ||
        spillgram_text_reader_in_sentence(reader) || !written.length ||
        !spillgram_fold_word(&reader->scanner.source, written, &folded) ||
        text_equal(folded.word, folded.spelling))
        return spillgram_text_fold(&reader->settings, written, buffer);
    reader->byte_count = 0;
    return usual_spelling(reader,
                          &(struct text_token){TOKEN_FIRST_SPELLING, folded.word, folded.spelling},
                          reader->lexicon.log_completion);
}
