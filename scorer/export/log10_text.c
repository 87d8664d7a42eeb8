#include "scorer/export/log10_text.h"

#include "common/cpu.h"

#include <stdio.h>

enum {
    UNIT = 100000000 /* a usual logarithm is worked out to eight decimals */
};

/* The four decimal digits of a number below 10^4, first digit in the lowest byte. */
ALWAYS_INLINE uint32_t four_digits(uint32_t number)
{
    uint32_t high_two = number * 5243 >> 19;
    uint32_t twos = high_two | (number - 100 * high_two) << 16;
    uint32_t tens = (twos * 103 >> 10) & 0x000f000f;
    return (tens | (twos - 10 * tens) << 8) + 0x30303030;
}

/* Adding 2^52 leaves a whole number in a double's low bits. Unlike a cast, it takes any value. */
ALWAYS_INLINE uint32_t round_down(double number)
{
    double shifted = (number - 0.5) + 0x1p52;
    return (uint32_t)load_u64(&shifted);
}

static void format_rare(double probability, double magnitude, struct log10_text *text)
{
    if (probability == 1)
        *text = (struct log10_text){"0", 1};
    else if (probability < 1e-99)
        *text = (struct log10_text){"-99", 3};
    else
        text->length = (uint8_t)snprintf(text->bytes, sizeof text->bytes, "%.*f",
                                         fabs(magnitude) < 0.01 ? 14 : 8, -magnitude);
}

/* The first two loops have no branch and no table, so the compiler makes vector code of them. */
HOT_LOOPS void log10_format(const double probabilities[LOG10_BATCH],
                            struct log10_text texts[LOG10_BATCH])
{
    double magnitudes[LOG10_BATCH];
    uint32_t half_units[LOG10_BATCH], pieces[3][LOG10_BATCH], lengths[LOG10_BATCH];
    for (size_t i = 0; i < LOG10_BATCH; i++) {
        magnitudes[i] = natural_logarithm(probabilities[i]) * -M_LOG10E;
        half_units[i] = round_down(magnitudes[i] * (2 * UNIT));
    }
    /* Nearly every value is a digit, a point, and as many decimals as make seven digits count. */
    for (size_t i = 0; i < LOG10_BATCH; i++) {
        uint32_t below_one = half_units[i] < 2 * UNIT, below_tenth = half_units[i] < 2 * UNIT / 10;
        uint32_t rounded = (half_units[i] + 100 - 90 * below_one - 9 * below_tenth) / 2;
        uint32_t whole = rounded / UNIT, decimals = rounded - whole * UNIT;
        pieces[0][i] = '-' | ('0' + whole) << 8 | '.' << 16;
        pieces[1][i] = four_digits(decimals / 10000);
        pieces[2][i] = four_digits(decimals % 10000);
        lengths[i] = 9 + below_one + below_tenth;
    }
    for (size_t i = 0; i < LOG10_BATCH; i++) {
        store_u32(texts[i].bytes, pieces[0][i]);
        store_u32(texts[i].bytes + 3, pieces[1][i]);
        store_u32(texts[i].bytes + 7, pieces[2][i]);
        texts[i].length = (uint8_t)lengths[i];
        if (UNLIKELY(magnitudes[i] < 0.01 || magnitudes[i] > 9.9))
            format_rare(probabilities[i], magnitudes[i], &texts[i]);
    }
}
