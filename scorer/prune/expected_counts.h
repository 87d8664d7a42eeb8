/* Counts for a model that has only probabilities: how often each n-gram would occur in a long text
 * that the model wrote. They stand in for real counts in all stages of pruning.
 *
 * A context's weight is its own expected count as an n-gram, so they are worked out an order at a
 * time. Each round takes the last one's counts as the weights, and corrects the lower orders too,
 * whose probabilities in a smoothed model are not their frequencies. */
#ifndef SCORER_PRUNE_EXPECTED_COUNTS_H
#define SCORER_PRUNE_EXPECTED_COUNTS_H

#include "scorer/prune/source.h"

/* Writes the count tree PREFIX.1 to PREFIX.ORDER. `earlier` has the files of the round of the order
 * below; without any, the words' probabilities are the only weights. What is far too rare to be
 * among `most_ngrams` may be left out. */
void expected_counts_write(const struct prune_source *source, const struct string_list *earlier,
                           unsigned order, uint64_t most_ngrams, const char *prefix);

#endif
