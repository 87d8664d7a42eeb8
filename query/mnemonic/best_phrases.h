/* A lattice's phrases, best first and ties in byte order.
 *
 * This is A* with an exact estimate, so every path taken from the queue leads to the next phrase.
 * It queues only two more: its own best extension, and its next best sibling. A phrase thus costs
 * time and memory in proportion to its length, however many there are in all. */
#ifndef QUERY_MNEMONIC_BEST_PHRASES_H
#define QUERY_MNEMONIC_BEST_PHRASES_H

#include "query/mnemonic/lattice.h"

struct scored_phrase {
    struct text text; /* valid until the next phrase is asked for */
    double log10;
};

struct best_phrases;

struct best_phrases *best_phrases_open(const struct lattice *lattice);
bool best_phrases_next(struct best_phrases *search, struct scored_phrase *phrase);
void best_phrases_close(struct best_phrases *search);

#endif
