/* The tables of normalized.sqlite that sum contexts up: `bigram_ctx` for each single word, and
 * `contexts` and `summaries` for the unigram level and every context with many followers. */
#ifndef REDUCER_DATABASE_SUMMARIES_H
#define REDUCER_DATABASE_SUMMARIES_H

#include "common/model/merged_model.h"
#include "reducer/database/page_file.h"

/* One pass over each order. It holds one context's followers at a time. */
void summaries_load(struct page_file *file, const struct merged_model *model);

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
static inline enum count_kind summaries_last_kind(const struct merged_model *model, unsigned order)
{
    return order < model->order ? ADJUSTED_COUNTS : RAW_COUNTS;
}

#endif
