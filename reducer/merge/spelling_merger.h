/* Merges the runs' sorted lists of spellings, and writes each run's word map on the way.
 *
 * The lists are mapped, so one pass takes any number of runs, at about a kilobyte each. */
#ifndef REDUCER_MERGE_SPELLING_MERGER_H
#define REDUCER_MERGE_SPELLING_MERGER_H

#include "common/grams/gram.h"
#include "reducer/merge/run_lists.h"

struct spelling_merger;

/* With a NULL path no maps are written. */
struct spelling_merger *spelling_merger_open(const struct run_lists *lists, const char *maps_path,
                                             size_t memory_bytes);
/* The least entry of any run, or NULL at the end. */
const struct run_spelling *spelling_merger_peek(const struct spelling_merger *merger);
/* Drops that entry, whose word has got the id `merged_id` in the vocabulary. */
void spelling_merger_pop(struct spelling_merger *merger, word_id merged_id);
void spelling_merger_commit(struct spelling_merger *merger);

#endif
