/* The bytes of a file or a pipe as UTF-8, decompressed if their start says so. */
#ifndef COMMON_INPUT_BYTE_SOURCE_H
#define COMMON_INPUT_BYTE_SOURCE_H

#include "common/input/decompressor.h"
#include "common/mapped_file.h"

struct byte_source_settings {
    const char *name;     /* for messages */
    const char *encoding; /* NULL leaves the bytes as they are */
    struct decompressor_limits limits;
};

struct byte_source;

/* Neither takes over what it reads. */
struct byte_source *byte_source_of_mapping(const struct mapped_file *file,
                                           struct byte_source_settings settings);
struct byte_source *byte_source_of_pipe(int fd, struct byte_source_settings settings);
void byte_source_free(struct byte_source *source);

/* Valid until the next call. Empty at the end, which may be a fault in the compressed data. Bytes
 * that are not in the encoding end the program. */
struct text byte_source_next(struct byte_source *source);
/* How it ended. */
enum decompressor_state byte_source_state(const struct byte_source *source);
/* Fails unless it ended well. */
void byte_source_check_end(const struct byte_source *source);
/* How much of a mapping it has read. */
uint64_t byte_source_position(const struct byte_source *source);

#endif
