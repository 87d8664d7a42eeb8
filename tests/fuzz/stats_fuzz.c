/* On any bytes, each fast path leaves the same part and the same receipt as the general parser. */
#include "common/memory.h"
#include "jobs/stats/slice_reader.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Ample for the names of this many bytes, so that there is one run on every path. */
enum {
    MOST_INPUT_BYTES = 4096,
    BUDGET_BYTES = 1 << 20
};

static struct mapped_file part_of(const struct mapped_file *file, batch_reader *read_batch)
{
    char *path = format_string("%s/spillgram-fuzz.%d", P_tmpdir, getpid());
    struct block_writer writer = block_writer_create(path, &PART_FORMAT);
    struct slice_reader *reader = slice_reader_create(
        read_batch, read_batch ? line_cutter_for(cpu_level()) : NULL, true, &writer, BUDGET_BYTES);
    struct dialect_flags flags = {.has_header = file->length % 3 == 0};
    if (file->length % 2) {
        flags.name_column = "1";
        flags.value_column = file->length % 4 == 1 ? "3" : "v";
    }
    struct dialect dialect = dialect_detect((struct text){file->bytes, file->length}, &flags);
    if (dialect.refusal) {
        free(dialect.refusal);
        dialect =
            (struct dialect){row_format_of_pairs(';'), .line_end = '\n', .preamble = text_of("")};
    }
    struct slice slice = {.name = "input", .length = file->length};
    struct receipt receipt = slice_reader_read(reader, file, &dialect, &slice);
    assert(receipt.lines == line_total(file->bytes, file->bytes + file->length));
    slice_reader_finish(reader);
    part_put_receipt(&writer, &receipt);
    block_writer_end_section(&writer);
    struct output_file *scratch = block_writer_finish_scratch(&writer);
    struct mapped_file part = mapped_file_open(scratch->temporary_path);
    output_file_discard(scratch);
    receipt_free(&receipt);
    free(path);
    return part;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Repeated to two windows and more: the first fills the cache, and the second finds it full. */
    size_t length = 2 * BATCH_WINDOW_BYTES + 4 * BATCH_MARGIN_BYTES + size % 64;
    if (!size || size > MOST_INPUT_BYTES)
        return 0;
    char *bytes = allocate(length, 1);
    for (size_t at = 0; at < length; at += size)
        memcpy(bytes + at, data, min_u64(size, length - at));
    struct mapped_file file = {.bytes = bytes, .length = length};
    struct mapped_file expected = part_of(&file, NULL);
    for (enum cpu_level level = CPU_PLAIN; level <= cpu_level(); level++) {
        struct mapped_file part = part_of(&file, batch_reader_for(level));
        assert(part.length == expected.length && !memcmp(part.bytes, expected.bytes, part.length));
        mapped_file_close(&part);
    }
    mapped_file_close(&expected);
    free(bytes);
    return 0;
}
