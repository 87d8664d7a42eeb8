/* The phone keypad: abc on 2, def on 3, and so on to wxyz on 9. */
#ifndef COMMON_DATABASE_KEYPAD_H
#define COMMON_DATABASE_KEYPAD_H

#include "lib/base/bytes.h"

enum {
    KEYPAD_MAX_DIGITS = 200, /* of a number, and so of a word */
    KEYPAD_CODE_DIGITS = 9,
};

/* Stores the digits that spell a word, and returns how many. Letter case, accents and apostrophes
 * make no difference. Returns 0 for a word that the keypad cannot spell. */
size_t keypad_spell(struct text word, char digits[static KEYPAD_MAX_DIGITS]);
/* The first KEYPAD_CODE_DIGITS digits as a number, by which words are indexed. */
uint32_t keypad_code(struct text digits);

#endif
