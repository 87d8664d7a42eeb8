/* --counts-tsv: one order's n-grams as lines of the words, a tab and the count, in text order. */
#ifndef SCORER_EXPORT_COUNTS_TSV_H
#define SCORER_EXPORT_COUNTS_TSV_H

#include "common/model/shard.h"

void counts_tsv_write(struct shard_set shards, unsigned order, size_t memory_bytes,
                      const char *path);

typedef void count_visitor(void *context, const word_id *words, unsigned order, uint64_t count);

/* The same n-grams, of an order from 2, for another format. */
void counts_visit_in_text_order(struct shard_set shards, unsigned order, size_t memory_bytes,
                                const char *scratch_prefix, count_visitor *visit, void *context);

#endif
