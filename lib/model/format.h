/* The numbers that the pack's reader and writer agree on. docs/pack-format.md explains them. */
#ifndef LIB_MODEL_FORMAT_H
#define LIB_MODEL_FORMAT_H

#include "lib/base/bytes.h"
#include "lib/include/spillgram.h"

#define PACK_MAGIC "\x89SGM\r\n\x1a\n"
#define LOG10_OF_ZERO (-99.0f)

enum pack_layout {
    PACK_SMALL,
    PACK_FAST,
};

enum {
    PACK_VERSION = 1,
    PACK_MAGIC_BYTES = 8,
    PACK_CHECKSUM_BYTES = 8,
    PACK_EXACT_BITS = 32, /* values are floats, not codes in a table */
    PACK_SHOWS_SPELLINGS = 1,
};

#endif
