/* What each character is to the `words` tokenizer. */
#ifndef LIB_TEXT_CHARACTERS_H
#define LIB_TEXT_CHARACTERS_H

#include "common/utf8.h"

/* A character has a set of these; plain punctuation has only CHARACTER_KNOWN. */
enum {
    CHARACTER_LETTER = 1 << 0,
    CHARACTER_DIGIT = 1 << 1,
    CHARACTER_INVALID = 1 << 2,
    CHARACTER_MARK = 1 << 3,
    CHARACTER_APOSTROPHE = 1 << 4,
    CHARACTER_JOINER = 1 << 5,
    CHARACTER_SPACE = 1 << 6,
    CHARACTER_LINE_END = 1 << 7,
    CHARACTER_STOP = 1 << 8,
    CHARACTER_WIDE_STOP = 1 << 9,    /* ends a sentence with no space after it */
    CHARACTER_CLOSER = 1 << 10,      /* may stand between a stop and the space */
    CHARACTER_UNSEGMENTED = 1 << 11, /* a letter of a script that is written without spaces */
    CHARACTER_UNSTABLE = 1 << 12,    /* NFC may change a word that holds it */
    CHARACTER_KNOWN = 1 << 13,

    CHARACTER_STARTS_RUN = CHARACTER_LETTER | CHARACTER_DIGIT | CHARACTER_INVALID,
    CHARACTER_IN_RUN = CHARACTER_STARTS_RUN | CHARACTER_MARK,
};

enum {
    SOFT_HYPHEN = 0xad,
    CURLY_APOSTROPHE = 0x2019,
    CODE_LIMIT = 0x110000,
};

/* Filled as characters are met; the first entry is that of UTF8_INVALID. */
extern uint16_t character_traits_met[1 + CODE_LIMIT];
unsigned character_learn_traits(int32_t code);

static inline unsigned character_traits(int32_t code)
{
    unsigned traits = character_traits_met[1 + code];
    return LIKELY(traits) ? traits : character_learn_traits(code);
}

#endif
