/* A buffer in front of an output file, for big text outputs that are formatted in place. */
#ifndef COMMON_TEXT_WRITER_H
#define COMMON_TEXT_WRITER_H

#include "common/bytes.h"
#include "common/output_file.h"

enum {
    DECIMAL_MAX_BYTES = 20
};

struct text_writer {
    struct output_file *file;
    char *buffer, *cursor, *limit;
};

struct text_writer text_writer_create(const char *path);
void text_writer_make_room(struct text_writer *writer, size_t bytes);
void text_writer_commit(struct text_writer *writer);
void text_writer_put(struct text_writer *writer, struct text text);

/* Returns where at most `bytes` may be written. The caller then sets `cursor` to their end. */
static inline char *text_writer_reserve(struct text_writer *writer, size_t bytes)
{
    if (UNLIKELY((size_t)(writer->limit - writer->cursor) < bytes))
        text_writer_make_room(writer, bytes);
    return writer->cursor;
}

/* Returns the end of the digits. */
char *put_decimal(char *to, uint64_t value);

#endif
