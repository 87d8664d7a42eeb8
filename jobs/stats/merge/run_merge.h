/* Merges sorted runs into one stream in byte order of the names, adding up the tallies of each. */
#ifndef JOBS_STATS_MERGE_RUN_MERGE_H
#define JOBS_STATS_MERGE_RUN_MERGE_H

#include "jobs/stats/part.h"

typedef void record_sink(void *context, const struct record *record);

/* How many runs may be open at once in this much memory. */
size_t run_merge_fan_in(uint64_t memory_bytes);
/* With more runs than `fan_in`, earlier passes go through scratch files beside `scratch_path`. */
void run_merge(const struct block_section *runs, size_t count, size_t fan_in,
               const char *scratch_path, record_sink *sink, void *context);

#endif
