/* Any file is read to its end or reported as damaged. Each input is tried as it is, and again with
 * its checksums mended, since no fuzzer guesses one. */
#include "common/block_file.h"
#include "common/checksum.h"
#include "common/fail.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum {
    HEADER_BYTES = 12 /* of the file, and of a block */
};

struct reading {
    const char *path;
    struct block_section *sections;
    struct block_reader reader;
};

static void read_records(void *argument)
{
    static const struct block_format format = {"FUZZ", 1};
    struct reading *reading = argument;
    size_t count;
    reading->sections = block_file_sections(reading->path, &format, &count);
    for (size_t i = 0; i < count; i++) {
        reading->reader = block_reader_open(reading->sections[i]);
        while (block_reader_has_record(&reading->reader)) {
            if (block_reader_get_number(&reading->reader) % 2) {
                struct text text = block_reader_get_text(&reading->reader);
                assert((const uint8_t *)text.bytes + text.length <= reading->reader.limit);
            }
        }
        block_reader_close(&reading->reader);
    }
}

static void try_file(const uint8_t *data, size_t size)
{
    struct reading reading = {.path = fuzz_file(data, size)};
    int status = fuzz_catch_exit(read_records, &reading);
    assert(status == 0 || status == STATUS_DAMAGED);
    block_reader_close(&reading.reader);
    free(reading.sections);
}

static void mend_checksums(uint8_t *file, size_t size)
{
    for (size_t at = HEADER_BYTES; at + HEADER_BYTES <= size;) {
        size_t length = load_u32(file + at);
        if (length > size - at - HEADER_BYTES)
            return;
        store_u64(file + at + 4, checksum_bytes(file + at + HEADER_BYTES, length, at));
        at += HEADER_BYTES + length;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_file(data, size);
    uint8_t *mended = (uint8_t *)fuzz_padded_copy(data, size, 0);
    mend_checksums(mended, size);
    try_file(mended, size);
    free(mended);
    return 0;
}
