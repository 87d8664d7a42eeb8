/* A buffer in front of an output file, for big text outputs that are formatted in place. */
#ifndef COMMON_TEXT_WRITER_H
#define COMMON_TEXT_WRITER_H

#include "common/output_file.h"
#include "lib/base/bytes.h"

enum {
    DECIMAL_MAX_BYTES = 20
};

typedef void text_drain(void *sink, const char *bytes, size_t length);
typedef void text_finish(void *sink);

struct text_writer {
    struct output_file *file; /* NULL where the bytes go to another sink */
    text_drain *drain;
    text_finish *finish;
    void *sink;
    uint64_t drained_bytes;
    char *buffer, *cursor, *limit;
};

struct text_writer text_writer_create(const char *path);
/* Committing calls `finish`. With neither function, the text is only measured. */
struct text_writer text_writer_create_draining(text_drain *drain, text_finish *finish, void *sink);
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

static inline uint64_t text_writer_position(const struct text_writer *writer)
{
    return writer->drained_bytes + (size_t)(writer->cursor - writer->buffer);
}

/* Copies a text that is followed by 16 readable bytes to where 16 more may be written. A word
 * then takes one move of a fixed size. Returns the end of the copy. */
static inline char *put_padded_text(char *to, struct text text)
{
    memcpy(to, text.bytes, 16);
    if (UNLIKELY(text.length > 16))
        memcpy(to, text.bytes, text.length);
    return to + text.length;
}

/* Returns the end of the digits. */
char *put_decimal(char *to, uint64_t value);

#endif
