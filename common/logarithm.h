/* The C library's logarithms differ in the last bit between CPUs, which would change an output now
 * and then. This one uses only operations that IEEE 754 fixes. */
#ifndef COMMON_LOGARITHM_H
#define COMMON_LOGARITHM_H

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

/* For exponents between -300 and 300. The relative error is below 1e-11. */
ALWAYS_INLINE double power_of_ten(double exponent)
{
    /* 10^exponent = 2^twos * e^x, with x between -ln(2)/2 and ln(2)/2. */
    const int64_t twos = (int64_t)(exponent * (M_LN10 / M_LN2) + 1024.5) - 1024;
    const double x = exponent * M_LN10 - (double)twos * M_LN2, x2 = x * x, x4 = x2 * x2;
    const double series = (1 + x) + x2 * (1.0 / 2 + x * (1.0 / 6)) +
                          x4 * (1.0 / 24 + x * (1.0 / 120) + x2 * (1.0 / 720 + x * (1.0 / 5040))) +
                          x4 * x4 * (1.0 / 40320 + x * (1.0 / 362880) + x2 * (1.0 / 3628800));
    double scale;
    store_u64(&scale, (uint64_t)(twos + 1023) << 52);
    return series * scale;
}

#endif
