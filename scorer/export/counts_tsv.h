/* --counts-tsv: one order's n-grams as lines of the words, a tab and the count, in text order. */
#ifndef SCORER_EXPORT_COUNTS_TSV_H
#define SCORER_EXPORT_COUNTS_TSV_H

#include "common/model/shard.h"

void counts_tsv_write(struct shard_set shards, unsigned order, size_t memory_bytes,
                      const char *path);

#endif
