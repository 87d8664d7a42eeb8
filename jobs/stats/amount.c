#include "jobs/stats/amount.h"

#include "common/text_writer.h"

amount amount_unit(unsigned places)
{
    static const amount powers_of_ten[AMOUNT_PLACES + 1] = {
        (amount)1e0,  (amount)1e1,  (amount)1e2,  (amount)1e3,  (amount)1e4,  (amount)1e5,
        (amount)1e6,  (amount)1e7,  (amount)1e8,  (amount)1e9,  (amount)1e10, (amount)1e11,
        (amount)1e12, (amount)1e13, (amount)1e14, (amount)1e15, (amount)1e16, (amount)1e17,
        (amount)1e18, (amount)1e19, (amount)1e20}; /* a double holds each of these exactly */
    return powers_of_ten[AMOUNT_PLACES - places];
}

static struct text take_digits(const char **cursor, const char *end)
{
    const char *start = *cursor;
    while (*cursor < end && **cursor >= '0' && **cursor <= '9')
        ++*cursor;
    return (struct text){start, (size_t)(*cursor - start)};
}

static amount append_digits(amount number, struct text digits)
{
    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (digits.bytes[i] - '0');
    return number;
}

/* Whether WHOLE,FRACTION could as well be a whole number with its thousands set off. */
static bool could_be_thousands(struct text whole, struct text fraction)
{
    return fraction.length == 3 && whole.length <= 3 && whole.bytes[0] != '0';
}

enum fault amount_parse(struct text text, amount *value)
{
    const char *cursor = text.bytes, *end = cursor + text.length;
    if (cursor == end)
        return FAULT_NO_VALUE;
    bool negative = *cursor == '-';
    cursor += negative || *cursor == '+';
    struct text whole = take_digits(&cursor, end), fraction = {cursor, 0};
    char mark = 0;
    if (cursor < end && (*cursor == '.' || *cursor == ',')) {
        mark = *cursor++;
        fraction = take_digits(&cursor, end);
    }
    if (cursor != end || !whole.length || (mark && !fraction.length))
        return FAULT_NOT_A_NUMBER;
    if (mark == ',' && could_be_thousands(whole, fraction))
        return FAULT_AMBIGUOUS_COMMA;

    for (; whole.length > AMOUNT_WHOLE_DIGITS; whole.bytes++, whole.length--)
        if (whole.bytes[0] != '0')
            return FAULT_TOO_MANY_DIGITS;
    for (; fraction.length > AMOUNT_PLACES; fraction.length--)
        if (fraction.bytes[fraction.length - 1] != '0')
            return FAULT_TOO_MANY_DIGITS;
    amount digits = append_digits(append_digits(0, whole), fraction);
    *value = (negative ? -digits : digits) * amount_unit((unsigned)fraction.length);
    return FAULT_NONE;
}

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
