/* Logarithms for the exports. The C library's differ in the last bit between CPUs, which would
 * change a printed digit now and then; these use only operations that IEEE 754 fixes. */
#ifndef SCORER_EXPORT_LOGARITHM_H
#define SCORER_EXPORT_LOGARITHM_H

#include "lib/base/bytes.h"

#include <math.h>

/* For positive, normal numbers. The relative error is below 1e-11. */
ALWAYS_INLINE double natural_logarithm(double number)
{
    /* number = 2^exponent * mantissa, with the mantissa between sqrt(1/2) and sqrt(2). */
    const double lowest_mantissa = M_SQRT1_2;
    uint64_t bits = load_u64(&number);
    int32_t exponent = (int32_t)((bits - load_u64(&lowest_mantissa)) >> 32) >> 20;
    double mantissa;
    store_u64(&mantissa, bits - ((uint64_t)exponent << 52));

    /* ln m = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1). */
    double s = (mantissa - 1) / (mantissa + 1), s2 = s * s, s4 = s2 * s2;
    double series = (1 + s2 * (1.0 / 3)) + s4 * (1.0 / 5 + s2 * (1.0 / 7)) +
                    s4 * s4 * (1.0 / 9 + s2 * (1.0 / 11) + s4 * (1.0 / 13));
    return (double)exponent * M_LN2 + 2 * s * series;
}

enum {
    LOG10_BATCH = 128
};

struct log10_text {
    char bytes[23];
    uint8_t length;
};

/* Formats log10 of probabilities or back-off weights, with at least seven significant digits, and
 * -99 for 0. One number is a long chain of dependent steps, so each step takes a whole batch. */
void log10_format(const double probabilities[LOG10_BATCH], struct log10_text texts[LOG10_BATCH]);

/* Returns the end of the copy, and may touch sizeof *text bytes. */
static inline char *put_log10(char *to, const struct log10_text *text)
{
    return (char *)memcpy(to, text, sizeof *text) + text->length;
}

#endif
