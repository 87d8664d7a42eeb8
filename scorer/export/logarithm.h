/* Logarithms for the exports. The C library's differ in the last bit between CPUs, which would
 * change a printed digit now and then; these use only operations that IEEE 754 fixes. */
#ifndef SCORER_EXPORT_LOGARITHM_H
#define SCORER_EXPORT_LOGARITHM_H

#include "common/bytes.h"

#include <math.h>

/* For positive, normal numbers. The relative error is below 1e-11. */
static inline double natural_logarithm(double number)
{
    /* number = 2^exponent * mantissa, with the mantissa between sqrt(1/2) and sqrt(2). */
    const double lowest_mantissa = M_SQRT1_2;
    uint64_t bits = load_u64(&number);
    int64_t exponent = (int64_t)(bits - load_u64(&lowest_mantissa)) >> 52;
    double mantissa;
    store_u64(&mantissa, bits - ((uint64_t)exponent << 52));

    /* ln m = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1). */
    double s = (mantissa - 1) / (mantissa + 1), s2 = s * s, s4 = s2 * s2;
    double series = (1 + s2 * (1.0 / 3)) + s4 * (1.0 / 5 + s2 * (1.0 / 7)) +
                    s4 * s4 * (1.0 / 9 + s2 * (1.0 / 11) + s4 * (1.0 / 13));
    return (double)exponent * M_LN2 + 2 * s * series;
}

enum {
    LOG10_TEXT_BYTES = 32
};

/* Writes log10 of a probability or a back-off weight with at least seven significant digits, and
 * -99 for 0. Returns the end; it may touch LOG10_TEXT_BYTES. */
char *put_log10(char *to, double probability);

#endif
