/* Streams gzip, xz and zstd through their programs. Nothing unpacked touches a disk. */
#ifndef WIKI_PACKED_STREAM_H
#define WIKI_PACKED_STREAM_H

#include "common/buffer.h"
#include "common/input/decompressor.h"

struct byte_source {
    struct text (*next)(void *context); /* empty at the end; valid until the next call */
    void *context;
};

struct byte_sink {
    bool (*take)(void *context, struct text bytes); /* false to get no more */
    void *context;
};

/* Returns false if the decompressor found the data damaged or cut short. */
bool compressed_stream_read(enum compression compression, uint64_t memory_bytes,
                            const char *file_name, struct byte_source source,
                            struct byte_sink sink);

#endif
