/* Moves results from the work directory to their destinations when the job ends.
 *
 * All new files are first put beside their destinations, which is the only step that needs room.
 * Then, under the lock of common/job/results_lock.h, every old file that goes is removed, and only
 * then are the new ones renamed. So a crash can leave results missing, but not those of two runs
 * side by side. A file that is a model by itself is renamed over the old one, before the others. */
#ifndef RUNNER_PUBLISH_PUBLISHER_H
#define RUNNER_PUBLISH_PUBLISHER_H

#include "runner/graph/graph.h"

#include <jansson.h>

/* Refuses a destination that is an input, a directory or another result's, or is not writable. */
void publisher_check_destinations(const struct graph *graph);
/* Returns the report, which it has published last. */
json_t *publisher_run(const struct graph *graph);

#endif
