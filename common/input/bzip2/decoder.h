/* Decodes single bzip2 blocks. Decoding is most of the work on a real dump, and the usual programs
 * can neither start at a block nor hide the cache misses that row_walk.h describes.
 *
 *   block    the block mark, a CRC of its decoded bytes, a 0 bit, the row of its text, the column
 *
 * A 1 in that bit marks a "randomised" block, which bzip2 has not written since version 0.9.5, and
 * which is not read. */
#ifndef COMMON_INPUT_BZIP2_DECODER_H
#define COMMON_INPUT_BZIP2_DECODER_H

#include "common/buffer.h"
#include "common/input/bzip2/blocks.h"

/* About 6 MB. */
struct bzip2_decoder *bzip2_decoder_create(void);
void bzip2_decoder_free(struct bzip2_decoder *decoder);

/* Decodes the block whose mark is at `block->start` into `decoded`, in place of its content, and
 * sets its end and CRC. Returns false if the block is damaged or cut short. */
bool bzip2_decode(struct bzip2_decoder *decoder, struct text file, struct bzip2_block *block,
                  struct buffer *decoded);

/* The same in parts, since runs of one byte can make a block 46 MB long. */
bool bzip2_decode_start(struct bzip2_decoder *decoder, struct text file, struct bzip2_block *block);
bool bzip2_has_more(const struct bzip2_decoder *decoder);
/* Replaces the content of `decoded`, and stops at a run once that is `enough_bytes` long. Returns
 * false if the block has ended with the wrong CRC. */
bool bzip2_decode_more(struct bzip2_decoder *decoder, size_t enough_bytes, struct buffer *decoded);

#endif
