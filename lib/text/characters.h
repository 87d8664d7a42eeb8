/* What each character is to the `words` tokenizer, under one model's settings. */
#ifndef LIB_TEXT_CHARACTERS_H
#define LIB_TEXT_CHARACTERS_H

#include "lib/text/languages.h"
#include "lib/text/settings.h"
#include "lib/text/utf8.h"

/* A character has a set of these; plain punctuation has only CHARACTER_KNOWN. */
enum {
    CHARACTER_LETTER = 1 << 0,
    CHARACTER_DIGIT = 1 << 1,
    CHARACTER_INVALID = 1 << 2,
    CHARACTER_MARK = 1 << 3,
    CHARACTER_CAPITAL = 1 << 4,
    CHARACTER_SMALL = 1 << 5,
    /* Of a script that is written without spaces. Where a dictionary cuts those, it is no
     * CHARACTER_LETTER, and so no part of a run. */
    CHARACTER_UNSPACED = 1 << 6,
    CHARACTER_APOSTROPHE = 1 << 7,
    CHARACTER_JOINER = 1 << 8,
    CHARACTER_HYPHEN = 1 << 9,
    CHARACTER_MIDDLE_DOT = 1 << 10,
    CHARACTER_GERESH = 1 << 11, /* or gershayim, or the " that stands in for it */
    CHARACTER_SPACE = 1 << 12,
    CHARACTER_LINE_END = 1 << 13,
    CHARACTER_TEXT_END = 1 << 14,
    CHARACTER_STOP = 1 << 15,
    CHARACTER_WIDE_STOP = 1 << 16, /* ends a sentence with no space after it */
    CHARACTER_CLOSER = 1 << 17,    /* may stand between a stop and the space */
    CHARACTER_VANISHES = 1 << 18,
    CHARACTER_FOLDS = 1 << 19,    /* a word that holds it may differ from its bytes in the text */
    CHARACTER_UNSTABLE = 1 << 20, /* normalizing may change a word that holds it */
    CHARACTER_KNOWN = 1 << 21,

    CHARACTER_STARTS_RUN = CHARACTER_LETTER | CHARACTER_DIGIT | CHARACTER_INVALID,
    CHARACTER_IN_RUN = CHARACTER_STARTS_RUN | CHARACTER_MARK,
    CHARACTER_LINKS = CHARACTER_APOSTROPHE | CHARACTER_JOINER | CHARACTER_HYPHEN |
                      CHARACTER_MIDDLE_DOT | CHARACTER_GERESH,
};

enum {
    SOFT_HYPHEN = 0xad,
    ZERO_WIDTH_JOINER = 0x200d,
};

/* A text's end, the rules by which it is read, and the traits of the characters met lately. */
struct text_source {
    const char *end;
    const struct language *language;
    bool corrected; /* the second rules */
    bool joins_hyphens, finds_emoji;
    uint32_t ascii_traits[128];
    struct met_character {
        int32_t code;
        uint32_t traits;
    } met[256];
};

struct character {
    int32_t code;
    unsigned traits;
    const char *after;
};

struct code_range {
    int32_t first, last;
};

void spillgram_source_init(struct text_source *source, const struct text_settings *settings);
/* The character that this one stands for; most stand for themselves. */
int32_t spillgram_character_read_as(const struct text_source *source, int32_t code);
unsigned spillgram_character_learn_traits(struct text_source *source, int32_t code);

ALWAYS_INLINE unsigned character_traits(struct text_source *source, int32_t code)
{
    const struct met_character *met = &source->met[(uint32_t)code % LENGTH_OF(source->met)];
    unsigned traits = LIKELY((uint32_t)code < LENGTH_OF(source->ascii_traits))
                          ? source->ascii_traits[code]
                      : met->code == code ? met->traits
                                          : 0;
    return LIKELY(traits) ? traits : spillgram_character_learn_traits(source, code);
}

/* Passes over what vanishes. The text's end reads as a space. */
ALWAYS_INLINE struct character character_at(struct text_source *source, const char *at)
{
    for (unsigned passed = 0; LIKELY(at < source->end); passed = CHARACTER_FOLDS) {
        int32_t code = utf8_next(&at, source->end);
        unsigned traits = character_traits(source, code);
        if (LIKELY(!(traits & CHARACTER_VANISHES)))
            return (struct character){code, traits | passed, at};
    }
    return (struct character){' ', CHARACTER_SPACE | CHARACTER_TEXT_END, at};
}

/* Ligatures, and the shapes that Arabic letters take in a word. */
static inline bool character_is_presentation_form(int32_t code)
{
    return (code >= 0xfb00 && code <= 0xfdf9) || (code >= 0xfe70 && code <= 0xfefc);
}

/* The ranges are in order. */
static inline bool code_is_among(int32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count && code >= ranges[i].first; i++)
        if (code <= ranges[i].last)
            return true;
    return false;
}

#define CODE_IS_AMONG(code, ranges) code_is_among(code, ranges, LENGTH_OF(ranges))

#endif
