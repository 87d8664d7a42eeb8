/* The second stage of pruning: raises each n-gram's priority to that of any n-gram that it is part
 * of, so that every cut keeps prefixes and suffixes, and leaves out what no cut of at most
 * `most_ngrams` would keep.
 *
 * Writes the count tree PREFIX.1 to PREFIX.ORDER and the histogram PREFIX.priorities. */
#ifndef SCORER_PRUNE_RANK_H
#define SCORER_PRUNE_RANK_H

#include "scorer/prune/source.h"

/* `candidates` are the prefixes of all parts that candidates.h wrote. */
void rank_ngrams(const struct prune_source *source, struct string_list candidates,
                 uint64_t most_ngrams, const char *prefix);

#endif
