/* A phone number as people type it: "(722) 524-7386", "+1 722.524.7386". */
#ifndef QUERY_MNEMONIC_PHONE_NUMBER_H
#define QUERY_MNEMONIC_PHONE_NUMBER_H

#include "common/database/keypad.h"

struct phone_number {
    char digits[KEYPAD_MAX_DIGITS + 1]; /* a string */
    size_t length;
};

/* Returns NULL, or what is wrong with the text as a string to free(); the number is then empty. */
char *phone_number_read(struct text typed, struct phone_number *number);

#endif
