/* Reads one order of the shards a batch at a time, cut into groups: the followers of one context
 * that lie in the batch. Most contexts have a follower or two, so their ends cannot be predicted;
 * here they are noted without a branch. Where a batch ends does not depend on the number of shards.
 */
#ifndef COMMON_DATABASE_FOLLOWER_BATCH_H
#define COMMON_DATABASE_FOLLOWER_BATCH_H

#include "common/model/shard.h"
#include "lib/model/smoothing.h"

enum {
    BATCH_FOLLOWERS = 512
};

struct follower_counts {
    uint64_t counts[COUNT_KINDS];
    word_id word;
};

/* Starts as zero, and is given to each read. */
struct follower_batch {
    word_id pivot;
    bool resumes; /* the first group goes on with the last context of the batch before */
    size_t group_count;
    uint16_t borders[BATCH_FOLLOWERS + 1]; /* group i is from borders[i] to borders[i + 1] */
    struct follower_counts followers[BATCH_FOLLOWERS];
    gram_key contexts[BATCH_FOLLOWERS]; /* each follower's, without the pivot */
};

/* Returns false at the end of the shards. */
bool follower_batch_read(struct follower_batch *batch, struct shard_reader *reader, unsigned order);

static inline struct gram follower_batch_context(const struct follower_batch *batch, size_t group)
{
    return (struct gram){.pivot = batch->pivot, .rest = batch->contexts[batch->borders[group]]};
}

static inline size_t follower_batch_length(const struct follower_batch *batch, size_t group)
{
    return (size_t)(batch->borders[group + 1] - batch->borders[group]);
}

#endif
