/* Groups a run's pivots into buckets that fit the cache: by shard, then in word order. A common
 * word is a bucket by itself, and rare neighbours share one. The words' counts give every bucket's
 * size before any key is made. */
#ifndef MAPPER_COUNT_RUN_BUCKETS_H
#define MAPPER_COUNT_RUN_BUCKETS_H

#include "mapper/count/run_vocabulary.h"

enum {
    BUCKET_PIVOT_BITS = 12
};

struct run_bucket {
    uint32_t start; /* among the keys */
    uint32_t shard;
    uint32_t first_pivot, pivot_count; /* in `pivots` */
};

/* All that making a key needs to know of a token, in one look-up. */
struct token_place {
    word_id word;
    uint32_t bucket : 32 - BUCKET_PIVOT_BITS;
    uint32_t pivot_in_bucket : BUCKET_PIVOT_BITS;
};

struct run_buckets {
    struct run_bucket *buckets;
    size_t count;
    word_id *pivots;
    struct token_place *places; /* by token */
};

/* The keys that the buckets of so many tokens may span: the last token of the context before the
 * run is a pivot too. */
static inline size_t run_buckets_room(size_t tokens)
{
    return tokens + 1;
}

/* A pivot's place in its bucket takes at most `pivot_bits`, up to BUCKET_PIVOT_BITS. */
struct run_buckets run_buckets_plan(const struct run_vocabulary *vocabulary, struct token_span span,
                                    size_t shard_count, unsigned pivot_bits);
void run_buckets_free(struct run_buckets *plan);

#endif
