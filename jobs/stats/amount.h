/* Exact decimal numbers: whole multiples of 10^-20, below 10^18 in size. */
#ifndef JOBS_STATS_AMOUNT_H
#define JOBS_STATS_AMOUNT_H

#include "lib/base/bytes.h"

typedef __int128 amount;
/* What a number has beyond the amount below it, in AMOUNT_TAIL_PLACES more places. Only sums need
 * it. */
typedef __int128 amount_tail;

#define AMOUNT_TAIL_LIMIT ((amount_tail)1000000000000000000 * 1000000000000000000)

enum {
    AMOUNT_WHOLE_DIGITS = 18,
    AMOUNT_PLACES = 20,
    AMOUNT_TAIL_PLACES = 36,
    AMOUNT_MOST_PRINTED_PLACES = 18,
    AMOUNT_TEXT_BYTES = 48,
};

/* The value of a 1 in the last of so many decimal places. */
static inline amount amount_unit(unsigned places)
{
    static const amount powers_of_ten[AMOUNT_PLACES + 1] = {
        (amount)1e0,  (amount)1e1,  (amount)1e2,  (amount)1e3,  (amount)1e4,  (amount)1e5,
        (amount)1e6,  (amount)1e7,  (amount)1e8,  (amount)1e9,  (amount)1e10, (amount)1e11,
        (amount)1e12, (amount)1e13, (amount)1e14, (amount)1e15, (amount)1e16, (amount)1e17,
        (amount)1e18, (amount)1e19, (amount)1e20}; /* a double holds each of these exactly */
    return powers_of_ten[AMOUNT_PLACES - places];
}

/* The value in units of that last place, with halves rounded toward plus infinity. */
amount amount_round(amount value, unsigned places);
/* Writes the rounded value, in at most AMOUNT_TEXT_BYTES, and returns its end. */
char *amount_print(char *to, amount value, unsigned places);

#endif
