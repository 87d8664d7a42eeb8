/* Streams the XML of a piece out of its slice of a dump. */
#ifndef JOBS_WIKI_PIECE_INPUT_H
#define JOBS_WIKI_PIECE_INPUT_H

#include "common/input/bzip2/check.h"
#include "jobs/wiki/piece.h"

struct byte_sink {
    bool (*take)(void *context, struct text bytes); /* false to get no more */
    void *context;
};

struct piece_input {
    struct slice slice;
    enum compression compression;
    struct piece piece;
    uint64_t memory_bytes; /* for a decompressor */
};

/* Returns false if the compressed data is damaged or cut short. Adds bzip2's blocks to `check`. */
bool piece_input_read(const struct piece_input *input, struct byte_sink sink,
                      struct bzip2_check *check);

#endif
