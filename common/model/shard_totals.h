/* What normalizing needs from a shard, in the block file PREFIX.1, as varints:
 *
 *   the shard's digest of its counts (model_id.h)
 *   for each order from 2 to MAX_ORDER: how many n-grams have the count 1, 2, 3, 4 and more,
 *   then the same for adjusted counts
 *   for each word that ends a bigram here: its id minus the previous one, and how many it ends */
#ifndef COMMON_MODEL_SHARD_TOTALS_H
#define COMMON_MODEL_SHARD_TOTALS_H

#include "common/grams/gram.h"
#include "lib/model/smoothing.h"

struct shard_totals {
    struct count_histogram histograms[MAX_ORDER + 1][COUNT_KINDS]; /* by order */
    uint32_t *continuations; /* by word id: the distinct words seen directly before it */
    word_id word_count;
    uint64_t digest;
};

void shard_totals_write(const char *prefix, const struct shard_totals *totals);
void shard_totals_add_file(struct shard_totals *sum, const char *prefix);
uint64_t shard_totals_read_digest(const char *prefix);

#endif
