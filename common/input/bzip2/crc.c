#include "common/input/bzip2/crc.h"

enum {
    POLYNOMIAL = 0x04c11db7,
    STEP_BYTES = 16,
};

/* remainders[n][byte] is that of the byte with n zero bytes after it. */
static uint32_t remainders[STEP_BYTES][256];

static void fill_remainders(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte << 24;
        for (unsigned zeros = 0; zeros < STEP_BYTES; zeros++) {
            for (unsigned bit = 0; bit < 8; bit++)
                remainder = remainder << 1 ^ (remainder >> 31 ? POLYNOMIAL : 0);
            remainders[zeros][byte] = remainder;
        }
    }
}

uint32_t bzip2_crc(uint32_t before, struct text bytes)
{
    if (!remainders[0][1])
        fill_remainders();
    const uint8_t *at = (const uint8_t *)bytes.bytes, *end = at + bytes.length;
    uint32_t crc = ~before;
    for (; end - at >= STEP_BYTES; at += STEP_BYTES) {
        uint32_t next = 0;
#pragma GCC unroll 16
        for (unsigned zeros = 0; zeros < STEP_BYTES; zeros++) {
            unsigned index = STEP_BYTES - 1 - zeros;
            uint32_t carried = index < 4 ? crc >> (24 - 8 * index) & 0xff : 0;
            next ^= remainders[zeros][at[index] ^ carried];
        }
        crc = next;
    }
    for (; at < end; at++)
        crc = crc << 8 ^ remainders[0][crc >> 24 ^ *at];
    return ~crc;
}
