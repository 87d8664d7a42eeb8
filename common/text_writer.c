#include "common/text_writer.h"

#include "common/memory.h"

#include <stdlib.h>

/* Small enough to stay in the second-level cache between formatting and writing. */
enum {
    BUFFER_BYTES = 256 << 10
};

struct text_writer text_writer_create(const char *path)
{
    char *buffer = allocate(BUFFER_BYTES, 1);
    return (struct text_writer){output_file_create(path), buffer, buffer, buffer + BUFFER_BYTES};
}

void text_writer_make_room(struct text_writer *writer, size_t bytes)
{
    output_file_write(writer->file, writer->buffer, (size_t)(writer->cursor - writer->buffer));
    if (bytes > (size_t)(writer->limit - writer->buffer)) {
        writer->buffer = reallocate(writer->buffer, bytes, 1);
        writer->limit = writer->buffer + bytes;
    }
    writer->cursor = writer->buffer;
}

void text_writer_commit(struct text_writer *writer)
{
    text_writer_make_room(writer, 0);
    output_file_commit(writer->file);
    free(writer->buffer);
}

void text_writer_put(struct text_writer *writer, struct text text)
{
    writer->cursor = mempcpy(text_writer_reserve(writer, text.length), text.bytes, text.length);
}

char *put_decimal(char *to, uint64_t value)
{
    size_t digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    for (size_t i = digits; i-- > 0; value /= 10)
        to[i] = (char)('0' + value % 10);
    return to + digits;
}
