/* The blocks that decode from any bytes lie in order within them, and a search finds each. */
#include "common/input/bzip2/decoder.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct bzip2_decoder *decoder;
    if (!decoder)
        decoder = bzip2_decoder_create();
    char *copy = fuzz_padded_copy(data, size, BZIP2_PADDING_BYTES);
    struct text file = {copy, size};
    struct buffer decoded = {0};
    struct bzip2_block block;
    for (uint64_t position = BZIP2_HEADER_BITS;
         bzip2_next_block(file, position, &block, NULL) == BZIP2_BLOCK &&
         bzip2_decode(decoder, file, &block, &decoded);
         position = block.end) {
        assert(position <= block.start && block.start < block.end && block.end <= 8 * size);
        assert(bzip2_find_mark(file, position) == position && decoded.length > 0);
    }
    free(decoded.bytes);
    free(copy);
    return 0;
}
