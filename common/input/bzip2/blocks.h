/* Finds the blocks of a bzip2 file. Each is decoded on its own, whether the file is one stream or
 * many, so a dump can be cut between any two. Blocks are not aligned to bytes: a position here
 * counts bits. BZIP2_PADDING_BYTES must be readable after a file.
 *
 *   stream   "BZh", a digit, blocks, the end mark, a CRC of the blocks' CRCs, padding to a byte
 *
 * A block starts with a 48-bit mark. It has no length: only decoding it tells where it ends. */
#ifndef COMMON_INPUT_BZIP2_BLOCKS_H
#define COMMON_INPUT_BZIP2_BLOCKS_H

#include "common/input/bzip2/bit_reader.h"
#include "common/input/bzip2/check.h"

enum {
    BZIP2_HEADER_BITS = 32,
    BZIP2_MARK_BITS = 48,
    BZIP2_CRC_BITS = 32,
};

struct bzip2_block {
    uint64_t start, end;
    uint32_t crc;
};

enum bzip2_step {
    BZIP2_BLOCK,
    BZIP2_END,
    BZIP2_BROKEN, /* cut short, or not what the format has at this place */
};

/* Sets `block->start` to `position`, or to the first block after the stream that ends there,
 * or to the end of the last stream. It adds the ends that it passes to `check`, if there is one. */
enum bzip2_step bzip2_next_block(struct text file, uint64_t position, struct bzip2_block *block,
                                 struct bzip2_check *check);
/* The first mark of either kind at or after `position`, or UINT64_MAX. About once in 10 TB, other
 * bytes happen to look like one; what follows them then does not decode. */
uint64_t bzip2_find_mark(struct text file, uint64_t position);

#endif
