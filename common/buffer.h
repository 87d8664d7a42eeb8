/* A growing run of bytes. Zeroed, it is empty; free() its bytes to release it. */
#ifndef COMMON_BUFFER_H
#define COMMON_BUFFER_H

#include "common/memory.h"
#include "lib/base/bytes.h"

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* Returns the end of the content, with room for `extra` bytes and a NUL after it. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (UNLIKELY(!buffer->bytes || buffer->capacity - buffer->length <= extra))
        buffer->bytes = grow_array(buffer->bytes, &buffer->capacity, buffer->length + extra + 1, 1);
    return buffer->bytes + buffer->length;
}

static inline void buffer_put_range(struct buffer *buffer, const char *from, const char *to)
{
    size_t length = (size_t)(to - from);
    memcpy(buffer_reserve(buffer, length), from, length);
    buffer->length += length;
}

static inline void buffer_put(struct buffer *buffer, struct text text)
{
    buffer_put_range(buffer, text.bytes, text.bytes + text.length);
}

static inline void buffer_put_byte(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

/* The content with a NUL after it, valid until the buffer changes. */
static inline struct text buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return (struct text){buffer->bytes, buffer->length};
}

#endif
