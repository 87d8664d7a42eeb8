#include "query/lattice.h"

#include "common/memory.h"
#include "query/probability.h"

#include <math.h>
#include <stdlib.h>

enum {
    NODE_TABLE_BYTES = 4 << 20 /* sizes the hash table only: the nodes are never trimmed */
};

static const struct lattice_node *node_at(struct lattice *lattice, size_t position,
                                          struct history history);

/* `lower` is the same piece's edge from the node whose context is a word shorter. For most pieces
 * it settles everything: a word unseen there is unseen here, and leads to the same node. */
static struct lattice_edge make_edge(struct lattice *lattice, const struct level *level,
                                     const struct piece *piece, const struct lattice_edge *lower,
                                     struct counted_word *ahead)
{
    struct model *model = lattice->model;
    const bool is_last = piece == &lattice->end_piece;
    if (piece->word == NO_WORD)
        return (struct lattice_edge){is_last ? NULL : node_at(lattice, piece->end, level->context),
                                     1, 0, false};

    const bool may_be_seen = !lower || lower->is_seen;
    uint64_t count = may_be_seen ? level_count_in_order(model, level, piece->word, ahead) : 0;
    struct lattice_edge edge = {.target = lower ? lower->target : NULL, .is_seen = count > 0};
    edge.probability =
        level_probability(level, count, lower ? lower->probability : probability_uniform(model));
    edge.score = llround(probability_log10(edge.probability) / PATH_SCORE_UNIT);
    /* Without markers, an n-gram that only starts lines has no adjusted count, yet is a context. */
    bool may_be_context = !lower || edge.is_seen || (may_be_seen && !model_has_markers(model));
    if (may_be_context && !is_last)
        edge.target = node_at(lattice, piece->end, history_with(level->context, piece->word));
    return edge;
}

static const struct lattice_node *node_at(struct lattice *lattice, size_t position,
                                          struct history history)
{
    const struct chain chain = chain_of(lattice->model, history, lattice->model->order);
    const struct level *level = chain.levels[chain.length - 1];
    struct cache_key key = level_key(CACHED_LEVEL, level->context, level->kind);
    key.parts[5] = (uint32_t)position;
    struct lattice_node *node = cache_find(lattice->nodes, &key);
    if (node)
        return node;

    const struct lattice_node *lower =
        chain.length > 1 ? node_at(lattice, position, chain.levels[chain.length - 2]->context)
                         : NULL;
    const struct piece_list *pieces =
        position < lattice->length ? &lattice->starting_at[position] : &lattice->ending;
    node = cache_add(lattice->nodes, &key, sizeof *node + pieces->count * sizeof *node->edges);
    *node = (struct lattice_node){pieces, NO_PATH};
    struct counted_word ahead = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        node->edges[i] =
            make_edge(lattice, level, &pieces->pieces[i], lower ? &lower->edges[i] : NULL, &ahead);
        path_score score = lattice_best_through(&node->edges[i]);
        node->best = score > node->best ? score : node->best;
    }
    return node;
}

struct lattice *lattice_build(struct model *model, const struct piece_list *starting_at,
                              size_t length)
{
    struct lattice *lattice = allocate(1, sizeof *lattice);
    *lattice = (struct lattice){
        .model = model,
        .starting_at = starting_at,
        .length = length,
        .end_piece = {text_of(""), model_has_markers(model) ? model->end : NO_WORD, length},
        .ending = {&lattice->end_piece, 1, 1},
        .nodes = cache_create(NODE_TABLE_BYTES),
    };
    lattice->start = node_at(lattice, 0, history_at_start(model));
    return lattice;
}

void lattice_free(struct lattice *lattice)
{
    cache_free(lattice->nodes);
    free(lattice);
}
