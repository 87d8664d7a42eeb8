#include "reducer/database/summaries.h"

#include "common/cpu.h"
#include "common/memory.h"
#include "common/progress.h"
#include "reducer/database/btree.h"
#include "reducer/database/frequent.h"

#include <stdlib.h>

enum {
    BATCH_FOLLOWERS = 512
};

struct follower_counts {
    uint64_t counts[COUNT_KINDS];
    word_id word;
};

struct summarizer {
    const struct merged_model *model;
    struct btree *bigram_contexts, *contexts, *summaries;
    struct frequent_writer frequent;
    struct follower_counts *followers;
    size_t capacity;
};

/* What is known of a context, apart from its frequent followers. */
struct summary {
    unsigned order;
    word_id words[MAX_ORDER - 1]; /* nearest first */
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
    uint64_t key[] = {summary->order, words[0], words[1], words[2], words[3], summary->kind, id};
    btree_add_integers(summarizer->contexts, key, LENGTH_OF(key));
}

/* Reads the mapped counts twice, rather than hold a follower for every word. */
static void summarize_unigrams(struct summarizer *summarizer, enum count_kind kind)
{
    const struct merged_model *model = summarizer->model;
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

HOT_LOOPS static void summarize_followers(struct summarizer *summarizer, struct summary summary,
                                          const struct follower_counts *first, size_t count)
{
    const struct follower_counts *end = first + count;
    const word_id sentence_end = summarizer->model->vocabulary.end;
    const word_id skip = summarizer->model->vocabulary.skip;
    struct count_widths widths = {{0}};
    for (const struct follower_counts *follower = first; follower < end; follower++) {
        uint64_t times = follower->counts[summary.kind];
        follower_tally_add(&summary.tally, times);
        count_widths_add(&widths, times);
        summary.support += follower->word == sentence_end || follower->word == skip ? 0 : times;
    }
    frequent_start(&summarizer->frequent, &widths);
    for (const struct follower_counts *follower = first; follower < end; follower++)
        frequent_offer(&summarizer->frequent, follower->word, follower->counts[summary.kind]);
    add_summary(summarizer, &summary);
}

static void add_bigram_context(struct summarizer *summarizer, word_id word,
                               const struct follower_counts *followers, size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += followers[i].counts[RAW_COUNTS];
    struct sql_value row[] = {sql_text(vocabulary_word(&summarizer->model->vocabulary, word)),
                              sql_integer(total), sql_integer(count)};
    btree_add_key(summarizer->bigram_contexts, row, LENGTH_OF(row));
}

static void end_context(struct summarizer *summarizer, unsigned order, struct gram context,
                        const struct follower_counts *followers, size_t count)
{
    const struct merged_model *model = summarizer->model;
    if (order == MIN_ORDER)
        add_bigram_context(summarizer, context.pivot, followers, count);
    if (count <= FEW_FOLLOWERS)
        return;
    struct summary summary = {.order = order};
    gram_unpack(&context, order - 1, model->vocabulary.word_bits, summary.words);
    for (; summary.kind <= summaries_last_kind(model, order); summary.kind++)
        summarize_followers(summarizer, summary, followers, count);
}

/* Most contexts have a follower or two and need nothing. Their ends cannot be predicted, so this
 * loop, unlike context_walk.h, lets them pile up without a branch and drops them in batches. */
HOT_LOOPS static void read_pivot(struct summarizer *summarizer, struct shard_reader *reader,
                                 unsigned order)
{
    const struct merged_model *model = summarizer->model;
    const unsigned word_bits = model->vocabulary.word_bits;
    const word_id pivot = reader->pivot;
    const struct gram *gram = &reader->stream.gram;
    struct follower_counts *const followers = summarizer->followers;
    gram_key context = gram_key_drop_word(gram->rest, word_bits);
    size_t start = 0, end = 0;
    for (; reader->pivot == pivot; shard_reader_advance(reader)) {
        gram_key next_context = gram_key_drop_word(gram->rest, word_bits);
        size_t ended = (end - start) & -(size_t)(next_context != context);
        if (UNLIKELY(ended > (end < BATCH_FOLLOWERS ? FEW_FOLLOWERS : 0))) {
            end_context(summarizer, order, (struct gram){.pivot = pivot, .rest = context},
                        followers + start, ended);
            start = end = ended = 0;
        }
        if (UNLIKELY(end == summarizer->capacity))
            vocabulary_fail_too_large(&model->vocabulary, model->memory_bytes);
        followers[end++] = (struct follower_counts){{gram->count, reader->adjusted},
                                                    gram_key_last_word(gram->rest, word_bits)};
        start += ended;
        context = next_context;
    }
    end_context(summarizer, order, (struct gram){.pivot = pivot, .rest = context},
                followers + start, end - start);
}

static void summarize_order(struct summarizer *summarizer, unsigned order)
{
    struct shard_reader reader;
    shard_reader_open(&reader, summarizer->model->shards, order);
    while (!shard_reader_at_end(&reader)) {
        read_pivot(summarizer, &reader, order);
        progress_tick();
    }
    shard_reader_close(&reader);
    progress_report(order - 1, summarizer->model->order - 1);
}

void summaries_load(struct page_file *file, const struct merged_model *model)
{
    size_t affordable = model->memory_bytes / 4 * 3 / sizeof(struct follower_counts);
    struct summarizer summarizer = {
        .model = model,
        .bigram_contexts = btree_create(file, "bigram_ctx", BTREE_INDEX),
        .contexts = btree_create(file, "contexts", BTREE_INDEX),
        .summaries = btree_create(file, "summaries", BTREE_TABLE),
        .capacity = BATCH_FOLLOWERS + min_u64(model->vocabulary.size, affordable),
    };
    const size_t follower_bytes = summarizer.capacity * sizeof *summarizer.followers;
    summarizer.followers = pages_allocate(follower_bytes);
    summarize_unigrams(&summarizer, RAW_COUNTS);
    summarize_unigrams(&summarizer, ADJUSTED_COUNTS);
    for (unsigned order = MIN_ORDER; order <= model->order; order++)
        summarize_order(&summarizer, order);
    btree_finish(summarizer.bigram_contexts);
    btree_finish(summarizer.contexts);
    btree_finish(summarizer.summaries);
    pages_free(summarizer.followers, follower_bytes);
    free(summarizer.frequent.bytes);
}
