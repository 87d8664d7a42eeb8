/* counts.sqlite: the vocabulary, the n-grams in the shards' own order, and the summaries of large
 * contexts. One pass over each order, holding one context's followers at a time. */
#ifndef SCORER_EXPORT_SQLITE_COUNTS_H
#define SCORER_EXPORT_SQLITE_COUNTS_H

#include "common/model/shard.h"

void counts_load(struct shard_set shards, const char *model_id, size_t memory_bytes,
                 const char *path);

#endif
