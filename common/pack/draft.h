/* A pack while it is written: its sections, and the steps that fill them. */
#ifndef COMMON_PACK_DRAFT_H
#define COMMON_PACK_DRAFT_H

#include "common/pack/quantizer.h"
#include "common/pack/writer.h"

struct draft_order {
    struct pack_order stated;
    struct quantizer probabilities, weights;
    struct bit_spool *sections;
};

struct draft {
    const struct description *description;
    const struct pack_shape *shape;
    struct pack_resources sorting; /* what is left for the steps' sorts */
    unsigned order;
    unsigned first, end; /* the places in `orders` that are drafted: all, or a part's one */
    struct draft_order orders[SPILLGRAM_MAX_ORDER]; /* the words first */
    struct bit_spool sections[PACK_MOST_SECTIONS];
};

enum draft_use {
    FOR_ITS_SIZE,
    FOR_ITS_BYTES
};

/* With empty sections. */
struct draft *draft_create(const struct pack_shape *shape, unsigned order,
                           struct pack_resources resources, enum draft_use use);
/* With the sections that the shape asks for filled. */
struct draft *draft_of(const struct description *description, const struct pack_shape *shape,
                       struct pack_resources resources, enum draft_use use);
void draft_free(struct draft *draft);

/* A description numbers its words from 1. */
static inline spillgram_word pack_word_of(word_id id)
{
    return id - 1;
}

/* The code of a word's own probability. <s> has none, and takes no part in the scale. */
static inline uint32_t draft_word_code(struct draft *draft, word_id id)
{
    const struct description *description = draft->description;
    return id == description->vocabulary.start
               ? 0
               : quantizer_code(&draft->orders[0].probabilities, description->probabilities[id]);
}

void draft_dictionary(struct draft *draft);
/* These two need the quantizers fitted. */
void draft_trie(struct draft *draft);
void draft_hash_tables(struct draft *draft);

#endif
