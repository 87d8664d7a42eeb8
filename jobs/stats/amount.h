/* Exact decimal numbers: whole multiples of 10^-20, below 10^18 in size. */
#ifndef STATS_AMOUNT_H
#define STATS_AMOUNT_H

#include "jobs/stats/fault.h"
#include "lib/base/bytes.h"

typedef __int128 amount;

enum {
    AMOUNT_WHOLE_DIGITS = 18,
    AMOUNT_PLACES = 20,
    AMOUNT_MOST_PRINTED_PLACES = 18,
    AMOUNT_TEXT_BYTES = 48,
};

/* The value of a 1 in the last of so many decimal places. */
amount amount_unit(unsigned places);
/* Reads an optional sign, digits, and optionally a point or a comma with more digits. */
enum fault amount_parse(struct text text, amount *value);
/* The value in units of that last place, with halves rounded toward plus infinity. */
amount amount_round(amount value, unsigned places);
/* Writes the rounded value, in at most AMOUNT_TEXT_BYTES, and returns its end. */
char *amount_print(char *to, amount value, unsigned places);

#endif
