/* Makes a description's contexts from n-grams that come in any order, as those of a file do.
 *
 * Other toolkits prune an n-gram's suffix, and a few its prefix. Those are put back with the
 * probabilities that backing off gives them, so no score changes. A pivot's part is its
 * shard_of_word(). */
#ifndef COMMON_BACKOFF_BUILDER_H
#define COMMON_BACKOFF_BUILDER_H

#include "common/backoff/ngrams.h"

struct builder_settings {
    const struct description *description; /* whose words have been written */
    const uint64_t *sizes;                 /* by order, to share out the memory */
    size_t memory_bytes;
    const char *source; /* for messages */
};

struct builder;

struct builder *builder_create(struct builder_settings settings);
/* Of a unigram only the weight is taken. `line` is for a message if the n-gram comes twice. */
void builder_add(struct builder *builder, const struct backoff_ngram *ngram, unsigned order,
                 uint64_t line);
/* Returns how many n-grams it put back. */
uint64_t builder_commit(struct builder *builder);

/* Nearly every toolkit writes -99 for a probability of 0. A float ends at 10^-38. */
float probability_of_log10(double logarithm);

#endif
