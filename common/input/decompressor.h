/* Decompresses gzip, bzip2, xz and zstd within a memory limit, through every stream of a file. */
#ifndef COMMON_INPUT_DECOMPRESSOR_H
#define COMMON_INPUT_DECOMPRESSOR_H

#include "common/input/compression.h"

struct decompressor_limits {
    uint64_t memory_bytes; /* 0 is no limit */
    uint64_t threads;      /* only xz can use more than one */
};

enum decompressor_state {
    DECOMPRESSOR_BUSY,
    DECOMPRESSOR_DONE,
    DECOMPRESSOR_TRAILING_BYTES, /* whole streams, then something that is none */
    DECOMPRESSOR_CUT_SHORT,
    DECOMPRESSOR_CORRUPT,
};

enum {
    DECOMPRESSOR_INPUT_BYTES = 4 << 20, /* holds any block of bzip2 */
    DECOMPRESSOR_HEAD_BYTES = 2 << 10,  /* holds the header of xz's first block */
};

struct decompressor;

/* `name` is for the one failure that is not the data's fault: too little memory. */
struct decompressor *decompressor_create(enum compression compression,
                                         struct decompressor_limits limits, const char *name);
void decompressor_free(struct decompressor *decompressor);

/* Takes bytes off `input`, which holds at least DECOMPRESSOR_INPUT_BYTES or all that is left, and
 * is padded as a mapped file is. `output` may be empty, and is valid until the next step. */
enum decompressor_state decompressor_step(struct decompressor *decompressor, struct text *input,
                                          struct text *output);
/* For the first stream of a file, which starts with these DECOMPRESSOR_HEAD_BYTES. */
uint64_t decompressor_memory_needed(struct text head);

#endif
