/* Streams the XML of a piece out of its slice of a dump. */
#ifndef WIKI_PIECE_INPUT_H
#define WIKI_PIECE_INPUT_H

#include "jobs/wiki/piece.h"

struct piece_input {
    struct slice slice;
    enum compression compression;
    struct piece piece;
    uint64_t memory_bytes; /* for a decompressor */
};

/* Returns false if the packed data is damaged or cut short. */
bool piece_input_read(const struct piece_input *input, struct byte_sink sink);

#endif
