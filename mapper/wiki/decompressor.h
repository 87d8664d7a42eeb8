/* Streams gzip, xz and zstd through their programs. Nothing unpacked touches a disk. */
#ifndef WIKI_DECOMPRESSOR_H
#define WIKI_DECOMPRESSOR_H

#include "mapper/wiki/buffer.h"

enum packing {
    PACKING_PLAIN,
    PACKING_GZIP,
    PACKING_BZIP2,
    PACKING_XZ,
    PACKING_ZSTD,
};

/* From the runner's name for it: plain, gzip, bzip2, xz or zstd. */
enum packing packing_named(const char *name);

struct byte_source {
    struct text (*next)(void *context); /* empty at the end; valid until the next call */
    void *context;
};

struct byte_sink {
    bool (*take)(void *context, struct text bytes); /* false to get no more */
    void *context;
};

/* Returns false if the decompressor found the data damaged or cut short. */
bool decompress(enum packing packing, struct byte_source source, struct byte_sink sink);

#endif
