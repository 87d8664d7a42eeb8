/* Reads one order of the shards a batch at a time, cut into runs: the followers of one context that
 * lie in the batch. Most contexts have a follower or two, so their ends cannot be predicted; here
 * they are noted without a branch. Where a batch ends does not depend on the number of shards. */
#ifndef COMMON_DATABASE_RUN_BATCH_H
#define COMMON_DATABASE_RUN_BATCH_H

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
struct run_batch {
    word_id pivot;
    bool resumes; /* the first run goes on with the last context of the batch before */
    size_t run_count;
    uint16_t borders[BATCH_FOLLOWERS + 1]; /* run i is from borders[i] to borders[i + 1] */
    struct follower_counts followers[BATCH_FOLLOWERS];
    gram_key contexts[BATCH_FOLLOWERS]; /* each follower's, without the pivot */
};

/* Returns false at the end of the shards. */
bool run_batch_read(struct run_batch *batch, struct shard_reader *reader, unsigned order);

static inline struct gram run_batch_context(const struct run_batch *batch, size_t run)
{
    return (struct gram){.pivot = batch->pivot, .rest = batch->contexts[batch->borders[run]]};
}

static inline size_t run_batch_length(const struct run_batch *batch, size_t run)
{
    return (size_t)(batch->borders[run + 1] - batch->borders[run]);
}

#endif
