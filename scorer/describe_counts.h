/* From counts to the description of their Kneser-Ney model, less what --prune and --exclude-words
 * drop. As in `lmplz --prune`, discounts and totals stay those of all counts, and a dropped
 * n-gram's whole count goes to its context's back-off weight, so every context still sums to 1. */
#ifndef SCORER_DESCRIBE_COUNTS_H
#define SCORER_DESCRIBE_COUNTS_H

#include "common/backoff/description.h"
#include "common/model/merged_model.h"

struct cutoffs {
    uint64_t least_counts[MAX_ORDER + 1]; /* by order: what an n-gram needs to stay */
    const uint64_t *excluded;             /* a bit set of words, or NULL */
    uint64_t least_support;               /* of a context: how often real words follow it */
};

/* Thresholds as `lmplz --prune` takes them; there may be none. */
struct cutoffs cutoffs_parse(struct string_list thresholds);
bool cutoffs_keep_word(const struct cutoffs *cutoffs, const struct vocabulary *vocabulary,
                       word_id word);

void describe_words(const struct merged_model *model, const struct cutoffs *cutoffs,
                    const char *prefix, struct description_settings settings);
/* The model's shards become one part. An `order` below that of the counts gives the model that
 * counting to that order would have. */
void describe_contexts(const struct merged_model *model, const struct cutoffs *cutoffs,
                       unsigned order, const char *prefix, size_t part);

#endif
