#include "scorer/export/logarithm.h"

#include <stdio.h>

/* The eight decimal digits of a number below 10^8, first digit in the lowest byte. The halves,
 * quarters and digits are each split in all lanes at once. */
static uint64_t eight_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t high_twos = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = high_twos | (fours - 100 * high_twos) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (tens | (twos - 10 * tens) << 8) + 0x3030303030303030;
}

char *put_log10(char *to, double probability)
{
    if (UNLIKELY(probability >= 1))
        return mempcpy(to, "0", 1);
    if (UNLIKELY(probability < 1e-99))
        return mempcpy(to, "-99", 3);
    double magnitude = natural_logarithm(probability) * -M_LOG10E;
    if (UNLIKELY(magnitude < 0.01 || magnitude > 9.9))
        return to + snprintf(to, LOG10_TEXT_BYTES, "-%.*f", magnitude < 1 ? 14 : 7, magnitude);
    /* Nearly every value is a digit, a point, and as many decimals as make seven digits count. */
    static const uint32_t scales[] = {1000000, 10000000, 100000000};
    static const uint32_t padding[] = {100, 10, 1};
    size_t extra = (size_t)(magnitude < 1) + (magnitude < 0.1);
    uint32_t padded = (uint32_t)((magnitude * 2 * scales[extra] + 1) / 2) * padding[extra];
    to[0] = '-';
    to[1] = (char)('0' + padded / 100000000);
    to[2] = '.';
    store_u64(to + 3, eight_digits(padded % 100000000));
    return to + 9 + extra;
}
