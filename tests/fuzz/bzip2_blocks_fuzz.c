/* The blocks found in any bytes lie in order within them, and each is wrapped into a stream in
 * which the same block is found again. */
#include "mapper/wiki/bzip2_blocks.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum {
    PADDING_BYTES = 16
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = fuzz_padded_copy(data, size, PADDING_BYTES);
    struct text file = {copy, size};
    struct bzip2_block block, again;
    for (uint64_t position = BZIP2_HEADER_BITS;
         bzip2_next_block(file, position, &block) == BZIP2_BLOCK; position = block.end) {
        assert(position <= block.start && block.start < block.end && block.end < 8 * size);
        struct buffer stream = {0};
        bzip2_wrap_block(file, block, &stream);
        memset(buffer_reserve(&stream, PADDING_BYTES), 0, PADDING_BYTES);
        assert(bzip2_next_block(buffer_text(&stream), BZIP2_HEADER_BITS, &again) == BZIP2_BLOCK);
        assert(again.end - again.start <= block.end - block.start);
        free(stream.bytes);
    }
    free(copy);
    return 0;
}
