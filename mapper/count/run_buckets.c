#include "mapper/count/run_buckets.h"

#include "common/memory.h"

#include <stdlib.h>

/* With its spare copy, a bucket of this many keys fills half of a small second-level cache. */
enum {
    BUCKET_KEYS = 16 << 10
};

static word_id *order_by_shard(const struct run_vocabulary *vocabulary, size_t shard_count)
{
    word_id *pivots = allocate(vocabulary->size, sizeof *pivots);
    uint32_t *starts = allocate(shard_count + 1, sizeof *starts);
    for (word_id word = 1; word <= vocabulary->size; word++)
        starts[vocabulary->shards[word] + 1]++;
    for (size_t shard = 1; shard < shard_count; shard++)
        starts[shard] += starts[shard - 1];
    for (word_id word = 1; word <= vocabulary->size; word++)
        pivots[starts[vocabulary->shards[word]]++] = word;
    free(starts);
    return pivots;
}

struct run_buckets run_buckets_plan(const struct run_vocabulary *vocabulary, struct token_span span,
                                    size_t shard_count, unsigned pivot_bits)
{
    struct run_buckets plan = {.pivots = order_by_shard(vocabulary, shard_count)};
    struct token_place *by_word = allocate(vocabulary->size + 1, sizeof *by_word);
    uint32_t carried = span.context_count ? span.tokens[span.context_count - 1] : TOKEN_BREAK;
    struct run_bucket *last = NULL;
    size_t capacity = 0;
    for (uint32_t i = 0, start = 0; i < vocabulary->size; i++) {
        word_id word = plan.pivots[i];
        uint32_t keys = vocabulary->counts[word] + (word == vocabulary->word_of_token[carried]);
        if (!last || last->shard != vocabulary->shards[word] ||
            last->pivot_count == 1U << pivot_bits || start + keys - last->start > BUCKET_KEYS) {
            plan.buckets = grow_array(plan.buckets, &capacity, plan.count + 1, sizeof *last);
            last = &plan.buckets[plan.count++];
            *last = (struct run_bucket){start, vocabulary->shards[word], i, 0};
        }
        by_word[word].word = word;
        by_word[word].bucket = (plan.count - 1) & (UINT32_MAX >> BUCKET_PIVOT_BITS);
        by_word[word].pivot_in_bucket = last->pivot_count++ & ((1 << BUCKET_PIVOT_BITS) - 1);
        start += keys;
    }
    plan.places = allocate(vocabulary->token_limit, sizeof *plan.places);
    for (uint32_t token = 0; token < vocabulary->token_limit; token++)
        plan.places[token] = by_word[vocabulary->word_of_token[token]];
    free(by_word);
    return plan;
}

void run_buckets_free(struct run_buckets *plan)
{
    free(plan->buckets);
    free(plan->pivots);
    free(plan->places);
}
