/* Only for query/text_files.c, and goes with it. */
#ifndef COMMON_INPUT_UNPACK_H
#define COMMON_INPUT_UNPACK_H

#include "common/input/decompressor.h"
#include "common/input/reader.h"
#include "common/output_file.h"

struct unpack_settings {
    const char *encoding;
    struct decompressor_limits limits;
};

static inline void unpack_file(const struct slice *input, const char *output_path,
                               const struct unpack_settings *settings)
{
    struct input_reader *reader = input_open_slice(
        input, &(struct input_settings){.format = "text", .encoding = settings->encoding});
    struct output_file *output = output_file_create(output_path);
    for (struct input_block block; input_next_block(reader, &block);)
        output_file_write(output, block.bytes.bytes, block.bytes.length);
    output_file_commit(output);
    input_close(reader);
}

#define compression_is_cut_short(name, size) (compression_refuse_stub(name, size), false)

#endif
