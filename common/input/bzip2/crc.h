/* bzip2's CRC-32, which takes the highest bit of each byte first, unlike gzip's. */
#ifndef COMMON_INPUT_BZIP2_CRC_H
#define COMMON_INPUT_BZIP2_CRC_H

#include "lib/base/bytes.h"

/* `before` is that of the bytes before these, or 0. */
uint32_t bzip2_crc(uint32_t before, struct text bytes);

#endif
