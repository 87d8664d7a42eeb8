/* Any bytes are decompressed to an end, or need more memory; no step stands still for long. */
#include "common/fail.h"
#include "common/input/decompressor.h"
#include "common/mapped_file.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum {
    MEMORY_BYTES = 16 << 20,
    MOST_STEPS = 200,
};

struct trial {
    struct decompressor *decompressor;
    struct text input;
};

static void decompress(void *context)
{
    struct trial *trial = context;
    enum decompressor_state state = DECOMPRESSOR_BUSY;
    for (unsigned step = 0, idle = 0; state == DECOMPRESSOR_BUSY && step < MOST_STEPS; step++) {
        size_t before = trial->input.length;
        struct text output;
        state = decompressor_step(trial->decompressor, &trial->input, &output);
        idle = output.length == 0 && trial->input.length == before ? idle + 1 : 0;
        assert(trial->input.length <= before && idle <= 2);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = fuzz_padded_copy(data, size, MAPPED_PADDING_BYTES);
    struct trial trial = {.input = {copy, size}};
    enum compression compression = compression_of(trial.input);
    assert((decompressor_memory_needed(trial.input) == 0) == (compression == COMPRESSION_PLAIN));
    if (compression != COMPRESSION_PLAIN) {
        trial.decompressor =
            decompressor_create(compression, (struct decompressor_limits){MEMORY_BYTES, 1}, "file");
        int status = fuzz_catch_exit(decompress, &trial);
        assert(status == 0 || status == STATUS_NEEDS_MEMORY);
        decompressor_free(trial.decompressor);
    }
    free(copy);
    return 0;
}
