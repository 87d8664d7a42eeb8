#include "lib/text/stops.h"

enum {
    ORDINAL_MAX_DIGITS = 3, /* more are a year */
};

/* What a dot after a word means. */
enum dot {
    DOT_ENDS,
    DOT_ENDS_BEFORE_OPENING_WORD,
    DOT_ENDS_NOTHING,
};

static bool is_made_of(const char *string, const char *characters)
{
    return *string && !string[strspn(string, characters)];
}

static bool is_ordinal(const struct list_key *key)
{
    return (is_made_of(key->lower, "0123456789") && strlen(key->lower) <= ORDINAL_MAX_DIGITS) ||
           (*key->capitalized && is_made_of(key->lower, "ivxı"));
}

/* The same for an ASCII word in any letter case. */
static unsigned abbreviation_bit(struct text word)
{
    unsigned first = (uint8_t)word.bytes[0] | 0x20, last = (uint8_t)text_end(word)[-1] | 0x20;
    return ((first % 32 * 32 + last % 32) * 2 + (unsigned)word.length * 613) % 2048;
}

static void set_abbreviation_bits(struct scanner *scanner)
{
    const struct language *own = scanner->source.language, *any = &spillgram_any_language;
    const char *lists[] = {own->titles, own->abbreviations, any->titles, any->abbreviations};
    memset(scanner->abbreviation_bits, 0, sizeof scanner->abbreviation_bits);
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        for (const char *at = lists[i]; at && *at; at += *at == ' ') {
            struct text entry = {at, strcspn(at, " ")};
            unsigned bit = abbreviation_bit(entry);
            scanner->abbreviation_bits[bit / 32] |= 1U << bit % 32;
            at += entry.length;
        }
    }
    scanner->has_abbreviation_bits = true;
}

/* The word is ASCII, or folding does not change it. */
static bool may_be_listed(struct scanner *scanner, struct text word)
{
    if (UNLIKELY(!scanner->has_abbreviation_bits))
        set_abbreviation_bits(scanner);
    unsigned bit = abbreviation_bit(word);
    return scanner->abbreviation_bits[bit / 32] >> bit % 32 & 1;
}

bool spillgram_may_be_abbreviation(struct scanner *scanner, struct text word)
{
    uint8_t all = 0;
    for (size_t i = 0; i < word.length; i++)
        all |= (uint8_t)word.bytes[i];
    return all >= 0x80 || word.length == 1 || may_be_listed(scanner, word) ||
           (scanner->source.language->has_ordinal_stops && strchr("IVX", word.bytes[0]));
}

/* Spares most dots the search through the lists. */
static bool needs_lists(struct scanner *scanner, const struct stopped_run *dotted)
{
    if (dotted->traits & CHARACTER_DIGIT)
        return scanner->source.language->has_ordinal_stops;
    return dotted->traits & CHARACTER_FOLDS ? spillgram_may_be_abbreviation(scanner, dotted->run)
                                            : may_be_listed(scanner, dotted->run);
}

static enum dot dot_after(struct text_source *source, struct text word, bool before_digit)
{
    const struct language *own = source->language, *any = &spillgram_any_language;
    struct list_key key = spillgram_list_key(source, word);
    if (key.is_initial || (own->has_ordinal_stops && is_ordinal(&key)))
        return DOT_ENDS_BEFORE_OPENING_WORD;
    if (list_key_is_in(&key, own->titles) || list_key_is_in(&key, any->titles) ||
        (before_digit && list_key_is_in(&key, own->before_numbers)))
        return DOT_ENDS_NOTHING;
    if (list_key_is_in(&key, own->abbreviations) || list_key_is_in(&key, any->abbreviations))
        return DOT_ENDS_BEFORE_OPENING_WORD;
    return DOT_ENDS;
}

/* "It" in "It's" is one, and "A" in "A. Orlen" is not. */
static bool is_opening_word(struct text_source *source, const char *start)
{
    const char *end = start;
    struct character next = character_at(source, start);
    for (; next.traits & CHARACTER_IN_RUN; next = character_at(source, end))
        end = next.after;
    struct list_key key = spillgram_list_key(source, text_between(start, end));
    return next.code != '.' && list_key_is_in(&key, source->language->opening_words);
}

static bool is_opening_punctuation(int32_t code)
{
    return code == '(' || code == '[' || code == '"' || code == U'“' || code == U'„' ||
           code == U'«';
}

/* Where the text goes on after the spaces at `at`, and after one opening quote or bracket. */
static const char *next_word_start(struct text_source *source, const char *at)
{
    const unsigned kinds = CHARACTER_SPACE | CHARACTER_LINE_END | CHARACTER_TEXT_END;
    struct character next = character_at(source, at);
    for (; (next.traits & kinds) == CHARACTER_SPACE; next = character_at(source, at))
        at = next.after;
    return is_opening_punctuation(next.code) ? next.after : at;
}

/* After stops that a space follows. `dotted` is the run before them if they are a single dot. */
static bool sentence_goes_on(struct scanner *scanner, const struct stopped_run *dotted)
{
    struct text_source *source = &scanner->source;
    const char *start = next_word_start(source, scanner->cursor);
    unsigned next = character_at(source, start).traits;
    if (next & CHARACTER_SMALL && scanner->first_word == FIRST_WORD_CAPITAL)
        return true;
    if (!dotted || next & CHARACTER_LINE_END)
        return false;
    if (next & CHARACTER_SMALL && dotted->traits & CHARACTER_DIGIT &&
        source->language->has_ordinal_stops)
        return true;
    enum dot dot = DOT_ENDS;
    if (dotted->dotted_start != dotted->run.bytes)
        dot = dot_after(source, text_between(dotted->dotted_start, text_end(dotted->run)), false);
    if (dot == DOT_ENDS && (next & CHARACTER_DIGIT || needs_lists(scanner, dotted)))
        dot = dot_after(source, dotted->run, next & CHARACTER_DIGIT);
    return dot == DOT_ENDS_NOTHING || (dot != DOT_ENDS && !is_opening_word(source, start));
}

void spillgram_take_stops(struct scanner *scanner, struct character first)
{
    unsigned traits = 0;
    struct character next = first;
    do {
        traits |= next.traits;
        scanner->cursor = next.after;
        next = character_at(&scanner->source, next.after);
    } while (next.traits & (CHARACTER_STOP | CHARACTER_CLOSER));

    bool ends = traits & CHARACTER_WIDE_STOP || next.traits & CHARACTER_SPACE;
    if (ends && scanner->source.corrected) {
        const struct stopped_run *stopped =
            scanner->cursor == scanner->stopped.after_stop ? &scanner->stopped : NULL;
        if (traits & CHARACTER_WIDE_STOP) /* not inside a number or a time of day */
            ends = !(stopped && stopped->traits & next.traits & CHARACTER_DIGIT);
        else
            ends = !sentence_goes_on(scanner, first.code == '.' ? stopped : NULL);
    }
    if (ends)
        scanner_end_sentence(scanner);
}
