/* All the ways to spell a number, as a graph whose paths are the phrases.
 *
 * A node is a position in the number together with the longest context there that the model has
 * seen, so all phrases that reach it have the same futures. Its edges are the pieces that start at
 * that position; after the last digit, the one edge is </s>. Each node knows the score of its best
 * way to the end, which lets best_phrases.h read off the best paths without trying any others. */
#ifndef QUERY_MNEMONIC_LATTICE_H
#define QUERY_MNEMONIC_LATTICE_H

#include "query/mnemonic/dictionary.h"

/* A log10 probability in fixed point. Sums are then exact, so ties are ties in any order. */
typedef int64_t path_score;

#define PATH_SCORE_UNIT 0x1p-40
#define NO_PATH INT64_MIN

struct lattice_edge {
    const struct lattice_node *target; /* NULL after </s> */
    path_score score;
};

struct lattice_node {
    const struct piece_list *pieces;
    path_score best;             /* NO_PATH in a dead end */
    struct step *steps;          /* one for each piece */
    struct lattice_edge edges[]; /* the same */
};

struct lattice {
    const struct lattice_node *start;

    struct model *model;
    const struct piece_list *starting_at;
    size_t length;
    struct piece end_piece;
    struct piece_list ending;
    struct cache *nodes;
};

/* `starting_at` has a list for each of the number's `length` digits. */
struct lattice *lattice_build(struct model *model, const struct piece_list *starting_at,
                              size_t length);
void lattice_free(struct lattice *lattice);

/* The score of the best way to the end that begins with this edge, or NO_PATH. */
static inline path_score lattice_best_through(const struct lattice_edge *edge)
{
    path_score rest = edge->target ? edge->target->best : 0;
    return rest == NO_PATH ? NO_PATH : edge->score + rest;
}

#endif
