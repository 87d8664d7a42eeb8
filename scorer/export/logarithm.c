#include "scorer/export/logarithm.h"

#include "common/cpu.h"

#include <stdio.h>

/* The eight decimal digits of a number below 10^8, first digit in the lowest byte. The halves,
 * quarters and digits are each split in all lanes at once. */
ALWAYS_INLINE uint64_t eight_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t high_twos = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = high_twos | (fours - 100 * high_twos) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (tens | (twos - 10 * tens) << 8) + 0x3030303030303030;
}

static void format_rare(double probability, double magnitude, struct log10_text *text)
{
    if (probability >= 1)
        *text = (struct log10_text){"0", 1};
    else if (probability < 1e-99)
        *text = (struct log10_text){"-99", 3};
    else
        text->length = (uint8_t)snprintf(text->bytes, sizeof text->bytes, "-%.*f",
                                         magnitude < 1 ? 14 : 7, magnitude);
}

HOT_LOOPS void log10_format(const double probabilities[LOG10_BATCH],
                            struct log10_text texts[LOG10_BATCH])
{
    static const double scales[] = {1e6, 1e7, 1e8};
    static const uint32_t padding[] = {100, 10, 1};
    double magnitudes[LOG10_BATCH];
    uint32_t digits[LOG10_BATCH];
    for (size_t i = 0; i < LOG10_BATCH; i++)
        magnitudes[i] = natural_logarithm(probabilities[i]) * -M_LOG10E;

    /* Nearly every value is a digit, a point, and as many decimals as make seven digits count. */
    for (size_t i = 0; i < LOG10_BATCH; i++) {
        size_t extra = (size_t)(magnitudes[i] < 1) + (magnitudes[i] < 0.1);
        digits[i] =
            (uint32_t)((int64_t)(magnitudes[i] * 2 * scales[extra]) + 1) / 2 * padding[extra];
        texts[i].length = (uint8_t)(9 + extra);
    }
    for (size_t i = 0; i < LOG10_BATCH; i++) {
        texts[i].bytes[0] = '-';
        texts[i].bytes[1] = (char)('0' + digits[i] / 100000000);
        texts[i].bytes[2] = '.';
        store_u64(texts[i].bytes + 3, eight_digits(digits[i] % 100000000));
        if (UNLIKELY(magnitudes[i] < 0.01 || magnitudes[i] > 9.9))
            format_rare(probabilities[i], magnitudes[i], &texts[i]);
    }
}
