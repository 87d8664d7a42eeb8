#include "jobs/stats/amount.h"

#include "common/text_writer.h"

amount amount_round(amount value, unsigned places)
{
    amount unit = amount_unit(places), shifted = value + unit / 2;
    return (shifted < 0 ? shifted - (unit - 1) : shifted) / unit;
}

char *amount_print(char *to, amount value, unsigned places)
{
    amount rounded = amount_round(value, places), one = amount_unit(AMOUNT_PLACES - places);
    if (rounded < 0) {
        *to++ = '-';
        rounded = -rounded;
    }
    amount whole = rounded / one;
    to = put_decimal(to, (uint64_t)whole);
    if (!places)
        return to;
    /* A leading 1 keeps the fraction's zeros, and the point then takes its place. */
    char *end = put_decimal(to, (uint64_t)(one + rounded - whole * one));
    *to = '.';
    return end;
}
