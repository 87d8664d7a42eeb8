/* Moves results from the work directory to their destinations when the job ends.
 *
 * All new files are first put beside their destinations, which is the only step that needs room.
 * Then every old file that goes is removed, and only then are the new ones renamed. So a crash can
 * leave results missing, but never those of two runs side by side. */
#ifndef RUNNER_PUBLISH_PUBLISHER_H
#define RUNNER_PUBLISH_PUBLISHER_H

#include "common/job/manifest.h"
#include "runner/graph/graph.h"

/* Refuses a destination that is an input, a directory or another result's, or is not writable. */
void publisher_check_destinations(const struct graph *graph);
/* Returns the results that are now in place. */
struct manifest publisher_run(const struct graph *graph);

#endif
