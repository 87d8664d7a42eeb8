/* The memory of an export that reads every shard and sorts what it read. */
#ifndef SCORER_EXPORT_SHARD_SORT_H
#define SCORER_EXPORT_SHARD_SORT_H

#include "common/grams/gram_merger.h"
#include "common/model/shard.h"

static inline size_t shard_sort_budget(struct shard_set shards, size_t memory_bytes)
{
    size_t fixed_bytes = shards.count * BLOCK_BYTES + 2 * MERGE_MEMORY_BYTES;
    if (fixed_bytes + MERGE_MEMORY_BYTES > memory_bytes)
        fail("%zu shards need more than the %zu MB that each worker has; raise --memory or lower "
             "--workers, and the run resumes here",
             shards.count, memory_bytes >> 20);
    return memory_bytes - fixed_bytes;
}

#endif
