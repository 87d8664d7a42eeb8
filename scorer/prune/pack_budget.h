/* --pack-size: finds how many of the ranked n-grams a pack of that size has room for, by measuring
 * the packs of a few cuts. */
#ifndef SCORER_PRUNE_PACK_BUDGET_H
#define SCORER_PRUNE_PACK_BUDGET_H

#include "common/pack/writer.h"
#include "scorer/prune/estimate.h"

struct pack_budget {
    uint64_t bytes, most_ngrams;
    struct pack_shape shape;
    bool chooses_bits; /* and so overrides the shape's */
};

/* Publishes the pack and reports what it holds, or fails with the least size that would do. */
void pack_budget_write(const struct ranked_ngrams *ranked, struct pack_budget budget,
                       const char *path);

#endif
