#include "common/text_writer.h"

#include "common/memory.h"

#include <stdlib.h>

/* Small enough to stay in the second-level cache between formatting and writing. */
enum {
    BUFFER_BYTES = 256 << 10
};

struct text_writer text_writer_create_draining(text_drain *drain, text_finish *finish, void *sink)
{
    char *buffer = allocate(BUFFER_BYTES, 1);
    return (struct text_writer){.drain = drain,
                                .finish = finish,
                                .sink = sink,
                                .buffer = buffer,
                                .cursor = buffer,
                                .limit = buffer + BUFFER_BYTES};
}

static void drain_to_file(void *file, const char *bytes, size_t length)
{
    output_file_write(file, bytes, length);
}

static void commit_file(void *file)
{
    output_file_commit(file);
}

struct text_writer text_writer_create(const char *path)
{
    struct text_writer writer =
        text_writer_create_draining(drain_to_file, commit_file, output_file_create(path));
    writer.file = writer.sink;
    return writer;
}

void text_writer_make_room(struct text_writer *writer, size_t bytes)
{
    size_t length = (size_t)(writer->cursor - writer->buffer);
    if (writer->drain)
        writer->drain(writer->sink, writer->buffer, length);
    writer->drained_bytes += length;
    if (bytes > (size_t)(writer->limit - writer->buffer)) {
        writer->buffer = reallocate(writer->buffer, bytes, 1);
        writer->limit = writer->buffer + bytes;
    }
    writer->cursor = writer->buffer;
}

void text_writer_commit(struct text_writer *writer)
{
    text_writer_make_room(writer, 0);
    if (writer->finish)
        writer->finish(writer->sink);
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
