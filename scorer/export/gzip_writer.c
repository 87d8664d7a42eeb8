#include "scorer/export/gzip_writer.h"

#include "common/memory.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    /* On ARPA text the default level takes several times as long as building the model. */
    LEVEL = 1,
    WITH_GZIP_HEADER = 16,
    MEMORY_LEVEL = 8,
    ROOM_BYTES = 64 << 10,
};

struct gzip_sink {
    z_stream stream;
    struct text_writer out;
};

static void compress_pending(struct gzip_sink *sink, int flush)
{
    do {
        sink->stream.next_out = (Bytef *)text_writer_reserve(&sink->out, ROOM_BYTES);
        sink->stream.avail_out = ROOM_BYTES;
        if (deflate(&sink->stream, flush) == Z_STREAM_ERROR)
            fail("cannot compress %s", sink->out.file->path);
        sink->out.cursor = (char *)sink->stream.next_out;
    } while (sink->stream.avail_out == 0);
}

static void drain_to_gzip(void *gzip_sink, const char *bytes, size_t length)
{
    struct gzip_sink *sink = gzip_sink;
    sink->stream.next_in = (const Bytef *)bytes;
    sink->stream.avail_in = (uInt)length;
    compress_pending(sink, Z_NO_FLUSH);
}

static void finish_gzip(void *gzip_sink)
{
    struct gzip_sink *sink = gzip_sink;
    compress_pending(sink, Z_FINISH);
    deflateEnd(&sink->stream);
    text_writer_commit(&sink->out);
    free(sink);
}

struct text_writer gzip_writer_create(const char *path)
{
    struct gzip_sink *sink = allocate(1, sizeof *sink);
    sink->out = text_writer_create(path);
    if (deflateInit2(&sink->stream, LEVEL, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fail("cannot compress %s: out of memory", path);
    return text_writer_create_draining(drain_to_gzip, finish_gzip, sink);
}
