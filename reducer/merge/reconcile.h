/* The reconcile stage, for one shard: its runs in, the merged shard out (common/model/shard.h).
 *
 * The merge yields the highest order in context order, where all the contexts that end in the same
 * words lie together. Each lower order is therefore a running sum over the order above, written
 * whenever its own context changes. Memory depends on the vocabulary, not on the runs. */
#ifndef REDUCER_MERGE_RECONCILE_H
#define REDUCER_MERGE_RECONCILE_H

#include "common/options.h"

struct reconcile_settings {
    struct string_list run_files; /* one for each chunk, in the input's order */
    const char *vocabulary_path, *maps_path, *prefix;
    const char *borders_path;    /* may be NULL */
    uint64_t shard, shard_count; /* among the shards that those files hold */
    uint64_t order, memory_bytes;
};

void reconcile_shard(const struct reconcile_settings *settings);

#endif
