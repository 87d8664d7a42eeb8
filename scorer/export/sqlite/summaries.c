#include "scorer/export/sqlite/summaries.h"

#include "common/cpu.h"
#include "common/database/btree.h"
#include "common/database/frequent.h"
#include "common/memory.h"

#include <stdlib.h>

struct summarizer {
    struct shard_set shards;
    size_t memory_bytes;
    struct btree *contexts, *summaries;
    struct frequent_writer frequent;

    /* The context that is being gathered. */
    unsigned order;
    struct gram context;
    struct follower_counts *followers;
    size_t count, capacity;
};

/* What is known of a context, apart from its frequent followers. */
struct summary {
    unsigned order;
    word_id words[MAX_TABLE_ORDER - 1]; /* nearest first */
    enum count_kind kind;
    struct follower_tally tally;
    uint64_t support;
};

static void add_summary(struct summarizer *summarizer, const struct summary *summary)
{
    const struct frequent_writer *frequent = &summarizer->frequent;
    struct sql_value row[] = {sql_null(),
                              sql_integer(summary->tally.total),
                              sql_integer(summary->tally.at_least[0]),
                              sql_integer(summary->tally.at_least[1]),
                              sql_integer(summary->tally.at_least[2]),
                              sql_integer(summary->support),
                              sql_integer(frequent->floor),
                              sql_blob(frequent->bytes, frequent->length)};
    uint64_t id = btree_add_row(summarizer->summaries, row, LENGTH_OF(row));
    const word_id *words = summary->words;
    struct sql_value key[] = {sql_integer(summary->order),
                              sql_integer(words[0]),
                              sql_integer(words[1]),
                              sql_integer(words[2]),
                              sql_integer(words[3]),
                              sql_integer(summary->kind),
                              sql_integer(id)};
    btree_add_key(summarizer->contexts, key, LENGTH_OF(key));
}

/* Reads the mapped counts twice, rather than hold a follower for every word. */
static void summarize_unigrams(struct summarizer *summarizer, const struct merged_model *model,
                               enum count_kind kind)
{
    const struct vocabulary *vocabulary = &model->vocabulary;
    struct summary summary = {.order = 1, .kind = kind};
    struct count_widths widths = {{0}};
    for (word_id word = 1; word <= vocabulary->size; word++) {
        uint64_t count = summaries_unigram_count(model, word, kind);
        follower_tally_add(&summary.tally, count);
        count_widths_add(&widths, count);
        summary.support += vocabulary_is_marker(vocabulary, word) ? 0 : count;
    }
    frequent_start(&summarizer->frequent, &widths);
    for (word_id word = 1; word <= vocabulary->size; word++)
        frequent_offer(&summarizer->frequent, word, summaries_unigram_count(model, word, kind));
    add_summary(summarizer, &summary);
}

void summarizer_add_unigrams(struct summarizer *summarizer, const struct merged_model *model)
{
    summarize_unigrams(summarizer, model, RAW_COUNTS);
    summarize_unigrams(summarizer, model, ADJUSTED_COUNTS);
}

HOT_LOOPS static void summarize_followers(struct summarizer *summarizer, struct summary summary,
                                          const struct follower_counts *first, size_t count)
{
    const struct follower_counts *end = first + count;
    const struct vocabulary vocabulary = *summarizer->shards.vocabulary;
    struct count_widths widths = {{0}};
    for (const struct follower_counts *follower = first; follower < end; follower++) {
        uint64_t times = follower->counts[summary.kind];
        follower_tally_add(&summary.tally, times);
        count_widths_add(&widths, times);
        summary.support += vocabulary_is_marker(&vocabulary, follower->word) ? 0 : times;
    }
    frequent_start(&summarizer->frequent, &widths);
    for (const struct follower_counts *follower = first; follower < end; follower++)
        frequent_offer(&summarizer->frequent, follower->word, follower->counts[summary.kind]);
    add_summary(summarizer, &summary);
}

static void end_context(struct summarizer *summarizer)
{
    const struct shard_set shards = summarizer->shards;
    if (summarizer->count > FEW_FOLLOWERS) {
        struct summary summary = {.order = summarizer->order};
        gram_unpack(&summarizer->context, summary.order - 1, shards.vocabulary->word_bits,
                    summary.words);
        for (; summary.kind <= summaries_last_kind(shards, summary.order); summary.kind++)
            summarize_followers(summarizer, summary, summarizer->followers, summarizer->count);
    }
    summarizer->count = 0;
}

static void gather_group(struct summarizer *summarizer, const struct follower_batch *batch,
                         size_t group, unsigned order)
{
    const size_t length = follower_batch_length(batch, group);
    if (group > 0 || !batch->resumes)
        end_context(summarizer);
    if (summarizer->count + length > summarizer->capacity)
        vocabulary_fail_too_large(summarizer->shards.vocabulary, summarizer->memory_bytes);
    memcpy(summarizer->followers + summarizer->count, batch->followers + batch->borders[group],
           length * sizeof *batch->followers);
    summarizer->count += length;
    summarizer->order = order;
    summarizer->context = follower_batch_context(batch, group);
}

/* A short group needs nothing, unless it may be part of a context that other batches share. */
void summarizer_add_batch(struct summarizer *summarizer, const struct follower_batch *batch,
                          unsigned order)
{
    for (size_t group = 0; group < batch->group_count; group++)
        if ((group == 0 && batch->resumes) || batch->borders[group + 1] == BATCH_FOLLOWERS ||
            follower_batch_length(batch, group) > FEW_FOLLOWERS)
            gather_group(summarizer, batch, group, order);
}

struct summarizer *summarizer_create(struct page_file *file, struct shard_set shards,
                                     size_t memory_bytes)
{
    struct summarizer *summarizer = allocate(1, sizeof *summarizer);
    size_t affordable = memory_bytes / 4 * 3 / sizeof *summarizer->followers;
    size_t capacity = min_u64(shards.vocabulary->size, max_u64(BATCH_FOLLOWERS, affordable));
    *summarizer = (struct summarizer){
        .shards = shards,
        .memory_bytes = memory_bytes,
        .contexts = btree_create(file, "contexts", BTREE_INDEX),
        .summaries = btree_create(file, "summaries", BTREE_TABLE),
        .followers = pages_allocate(capacity * sizeof *summarizer->followers),
        .capacity = capacity,
    };
    return summarizer;
}

void summarizer_finish(struct summarizer *summarizer)
{
    end_context(summarizer);
    btree_finish(summarizer->contexts);
    btree_finish(summarizer->summaries);
    pages_free(summarizer->followers, summarizer->capacity * sizeof *summarizer->followers);
    free(summarizer->frequent.bytes);
    free(summarizer);
}
