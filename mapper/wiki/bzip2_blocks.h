/* Finds the blocks of a bzip2 file. Each unpacks on its own, whether the file is one stream or
 * many, so a dump can be cut between any two. Blocks are not aligned to bytes: a position here
 * counts bits.
 *
 *   stream   "BZh", a digit, blocks, the end mark, a CRC of the blocks' CRCs, padding to a byte
 *   block    the block mark, a CRC of its unpacked bytes, the packed bytes
 *
 * A block has no length, so its end is found by searching for the next 48-bit mark. */
#ifndef WIKI_BZIP2_BLOCKS_H
#define WIKI_BZIP2_BLOCKS_H

#include "mapper/wiki/buffer.h"

enum {
    BZIP2_HEADER_BITS = 32
};

struct bzip2_block {
    uint64_t start, end;
};

enum bzip2_step {
    BZIP2_BLOCK,
    BZIP2_END,
    BZIP2_BROKEN, /* cut short, or not what the format has at this place */
};

/* Every function reads up to 16 bytes past `file`, as a mapped file allows. */

/* Gives the block at `position`, or the first one after the stream that ends there. */
enum bzip2_step bzip2_next_block(struct text file, uint64_t position, struct bzip2_block *block);
/* The first mark at or after `position`, or UINT64_MAX. About once in 10 TB, packed bytes happen to
 * look like one. */
uint64_t bzip2_find_mark(struct text file, uint64_t position);
/* Appends the block as a whole stream, which any decompressor takes. */
void bzip2_wrap_block(struct text file, struct bzip2_block block, struct buffer *stream);

#endif
