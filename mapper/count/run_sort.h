/* Turns a span of tokens into one sorted run of counted n-grams for each shard.
 *
 * Each token gives one key: its context, nearest word first, then itself. One pass deals the keys
 * into buckets of neighbouring pivots (run_buckets.h). Each bucket is then radix-sorted, counted
 * and written while it is in the cache. */
#ifndef MAPPER_COUNT_RUN_SORT_H
#define MAPPER_COUNT_RUN_SORT_H

#include "common/grams/gram_stream.h"
#include "mapper/count/run_buckets.h"

struct run_sorter {
    unsigned order;
    size_t shard_count, writer_count; /* one writer for each shard, or one for all */
    struct gram_writer *writers;
    void *keys, *spare_keys; /* each with room for run_buckets_room() keys */
};

static inline size_t run_key_bytes(unsigned order)
{
    return order <= 3 ? sizeof(uint64_t) : sizeof(gram_key);
}

/* `span` may lie in `spare_keys`, and is then overwritten. */
void run_sort_and_write(const struct run_sorter *sorter, struct token_span span,
                        const struct run_vocabulary *vocabulary);

#endif
