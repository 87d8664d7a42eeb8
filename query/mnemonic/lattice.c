#include "query/mnemonic/lattice.h"

#include "common/memory.h"
#include "query/perplexity.h"

#include <stdlib.h>

enum {
    NODE_TABLE_BYTES = 4 << 20 /* sizes the hash table only: the nodes are never trimmed */
};

static const struct lattice_node *node_at(struct lattice *lattice, size_t position,
                                          struct context before);

/* `lower` is the node whose context is a word shorter. For most pieces it settles everything: a
 * word unseen there is unseen here, and leads to the same node. */
static struct lattice_edge make_edge(struct lattice *lattice, const struct context *held,
                                     const struct lattice_node *node,
                                     const struct lattice_node *lower, size_t i)
{
    const struct piece *piece = &node->pieces->pieces[i];
    const bool is_last = piece == &lattice->end_piece;
    if (piece->word == NO_WORD)
        return (struct lattice_edge){is_last ? NULL : node_at(lattice, piece->end, *held), 0};
    struct lattice_edge edge = {
        .score = llround(probability_log10(node->steps[i].probability) / PATH_SCORE_UNIT)};
    if (lower && !node->steps[i].may_be_context)
        edge.target = lower->edges[i].target;
    else if (!is_last)
        edge.target = node_at(lattice, piece->end, context_with(*held, piece->word));
    return edge;
}

static void take_steps(struct model *model, const struct context *held, struct lattice_node *node,
                       const struct lattice_node *lower)
{
    size_t wordless = 0; /* such pieces sort first */
    for (size_t i = 0; i < node->pieces->count; i++) {
        const word_id word = node->pieces->pieces[i].word;
        node->steps[i] = lower ? lower->steps[i] : (struct step){.word = word, .is_seen = true};
        wordless += word == NO_WORD;
    }
    model->calls->lengthen(model, held, node->steps + wordless, node->pieces->count - wordless);
}

static const struct lattice_node *node_at(struct lattice *lattice, size_t position,
                                          struct context before)
{
    const struct context held = lattice->model->calls->held_context(lattice->model, &before);
    struct cache_key key = {{(uint32_t)position}};
    _Static_assert(sizeof held.words + sizeof *key.parts <= sizeof key, "a node's key fits");
    memcpy(key.parts + 1, held.words, sizeof held.words);
    struct lattice_node *node = cache_find(lattice->nodes, &key);
    if (node)
        return node;

    const struct lattice_node *lower =
        held.length > 0 ? node_at(lattice, position, context_cut(held, held.length - 1)) : NULL;
    const struct piece_list *pieces =
        position < lattice->length ? &lattice->starting_at[position] : &lattice->ending;
    node = cache_add(lattice->nodes, &key,
                     sizeof *node + pieces->count * (sizeof *node->edges + sizeof *node->steps));
    *node = (struct lattice_node){pieces, NO_PATH, (struct step *)(node->edges + pieces->count)};
    take_steps(lattice->model, &held, node, lower);
    for (size_t i = 0; i < pieces->count; i++) {
        node->edges[i] = make_edge(lattice, &held, node, lower, i);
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
    lattice->start = node_at(lattice, 0, context_at_start(model));
    return lattice;
}

void lattice_free(struct lattice *lattice)
{
    cache_free(lattice->nodes);
    free(lattice);
}
