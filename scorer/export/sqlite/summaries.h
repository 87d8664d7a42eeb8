/* The tables `contexts` and `summaries`, which sum up each context that has many followers. Those
 * of normalized.sqlite hold the empty context, and those of counts.sqlite all the others. */
#ifndef SCORER_EXPORT_SQLITE_SUMMARIES_H
#define SCORER_EXPORT_SQLITE_SUMMARIES_H

#include "common/database/follower_batch.h"
#include "common/database/page_file.h"
#include "common/model/merged_model.h"

/* `adjusted` is an enum count_kind. A context has 0 for each word that it lacks. */
#define SUMMARY_TABLES                                                                             \
    "CREATE TABLE contexts(n INTEGER, c1 INTEGER, c2 INTEGER, c3 INTEGER, c4 INTEGER,\n"           \
    "  adjusted INTEGER, summary INTEGER, PRIMARY KEY (n, c1, c2, c3, c4, adjusted))\n"            \
    "  WITHOUT ROWID;"                                                                             \
    "CREATE TABLE summaries(id INTEGER PRIMARY KEY, total INTEGER, at_least_1 INTEGER,\n"          \
    "  at_least_2 INTEGER, at_least_3 INTEGER, support INTEGER, floor INTEGER, frequent BLOB);"

struct summarizer;

/* It holds one context's followers at a time, and fails if they do not fit the memory. */
struct summarizer *summarizer_create(struct page_file *file, struct shard_set shards,
                                     size_t memory_bytes);
void summarizer_add_unigrams(struct summarizer *summarizer, const struct merged_model *model);
/* Takes every batch of each order in turn, from the lowest. */
void summarizer_add_batch(struct summarizer *summarizer, const struct follower_batch *batch,
                          unsigned order);
/* Writes the open pages and frees the summarizer. */
void summarizer_finish(struct summarizer *summarizer);

/* <s> is never predicted, so the unigram level gives it no count. */
static inline uint64_t summaries_unigram_count(const struct merged_model *model, word_id word,
                                               enum count_kind kind)
{
    if (word == model->vocabulary.start)
        return 0;
    return kind == RAW_COUNTS ? vocabulary_count(&model->vocabulary, word)
                              : model->totals.continuations[word];
}

/* Adjusted counts exist only below the highest order. */
static inline enum count_kind summaries_last_kind(struct shard_set shards, unsigned order)
{
    return order < shards.model_order ? ADJUSTED_COUNTS : RAW_COUNTS;
}

#endif
