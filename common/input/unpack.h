/* Makes a plain UTF-8 copy of an input: its decompressor's output, converted by iconv. */
#ifndef COMMON_INPUT_UNPACK_H
#define COMMON_INPUT_UNPACK_H

#include "common/input/decompressor.h"
#include "common/slice.h"

struct unpack_settings {
    const char *encoding; /* NULL leaves the bytes as they are */
    struct decompressor_limits limits;
};

/* `input` is a whole file. Fails if it is cut short or corrupt, or is not in the encoding. */
void unpack_file(const struct slice *input, const char *output_path,
                 const struct unpack_settings *settings);

#endif
