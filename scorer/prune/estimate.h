/* The last stage of pruning: keeps the start of the ranked n-grams, and estimates the model anew,
 * so that each order predicts what the longer contexts now leave to it.
 * docs/internals/pruning.md has the formulae. */
#ifndef SCORER_PRUNE_ESTIMATE_H
#define SCORER_PRUNE_ESTIMATE_H

#include "scorer/prune/priority.h"
#include "scorer/prune/source.h"

/* What rank.h wrote. */
struct ranked_ngrams {
    const struct prune_source *source;
    struct string_list tree;
    struct priority_histogram *histogram;
    uint64_t count;
    uint64_t least_count; /* the markers, and the words if they must all stay */
};

struct ranked_ngrams ranked_ngrams_open(const struct prune_source *source, const char *prefix);
/* Fails, naming the least that would do, if the budget is below `least_count`. */
void ranked_ngrams_check_budget(const struct ranked_ngrams *ranked, uint64_t most_ngrams);
void ranked_ngrams_close(struct ranked_ngrams *ranked);

/* Writes a description of one part, with the first `ngrams`, which are at least `least_count`. */
void estimate_pruned_model(const struct ranked_ngrams *ranked, uint64_t ngrams, const char *prefix);

#endif
