/* Streams the XML of a piece out of its slice of a dump. */
#ifndef WIKI_PIECE_INPUT_H
#define WIKI_PIECE_INPUT_H

#include "mapper/wiki/piece.h"

struct piece_input {
    struct slice slice;
    enum packing packing;
    struct piece piece;
    unsigned threads; /* of lbzip2 */
    /* How much lbzip2 writes before it meets damage varies from run to run. Block by block is
     * slower, but gives exactly the blocks before the first bad one. */
    bool block_by_block;
};

/* Returns false if the packed data is damaged or cut short. */
bool piece_input_read(const struct piece_input *input, struct byte_sink sink);

#endif
