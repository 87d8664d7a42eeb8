/* The totals file: all that scoring needs from beyond its own shard. An array file of:
 *
 *   0  struct totals_summary, whose fields are all 8 bytes wide
 *   1  u32 continuation count of each word, by id: the distinct words seen directly before it
 *   2  double unigram probability of each word, by id; under `legacy` smoothing, the continuation
 *      count over the number of distinct bigrams */
#ifndef COMMON_MODEL_TOTALS_H
#define COMMON_MODEL_TOTALS_H

#include "common/model/vocabulary.h"
#include "lib/model/smoothing.h"

struct totals_summary {
    uint64_t order;
    uint64_t smoothing;            /* enum smoothing */
    uint64_t grams[MAX_ORDER + 1]; /* distinct n-grams by order; at order 1, words that were seen */
    uint64_t singletons[MAX_ORDER + 1]; /* by order from 2: the n-grams that occur once */
    struct discounts discounts[MAX_ORDER + 1][COUNT_KINDS]; /* by order */
    struct context_weights unigram_weights;
};

struct totals {
    const struct totals_summary *summary;
    const uint32_t *continuations;
    const double *probabilities;
    struct array_file file;
};

/* Kneser-Ney's lowest level, which backs off to a uniform choice among all words but <s>. */
static inline double totals_unigram_probability(const struct totals_summary *summary,
                                                uint32_t continuations, word_id vocabulary_size)
{
    return smoothed_probability(continuations, summary->unigram_weights,
                                &summary->discounts[1][ADJUSTED_COUNTS],
                                1.0 / (vocabulary_size - 1));
}

void totals_write(const char *path, const struct totals_summary *summary,
                  const uint32_t *continuations, const struct vocabulary *vocabulary);
struct totals totals_open(const char *path, const struct vocabulary *vocabulary);
void totals_close(struct totals *totals);

#endif
