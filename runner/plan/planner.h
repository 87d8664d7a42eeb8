/* Decides which tasks run.
 *
 * A task is reused if its marker's key is the key of its command and its inputs' recorded content.
 * A file is needed if it is a result, or if a task that reads it is not done. The producer of a
 * file that is needed and missing, or that is there and damaged, runs again. So do the readers of
 * whatever runs, since its bytes may differ this time; and they may need removed scratch files in
 * turn. */
#ifndef RUNNER_PLAN_PLANNER_H
#define RUNNER_PLAN_PLANNER_H

#include "runner/graph/graph.h"

/* How much is believed. It falls each time that a task finds a damaged input. */
enum trust {
    TRUST_CHECKED_FILES, /* what an earlier phase of this run made or hashed */
    TRUST_HASHES,
    TRUST_THIS_RUN, /* no marker of an earlier one, which may be of another release */
};

/* Sets the state of every task and file, and changes nothing on disk. */
void planner_decide(struct graph *graph, enum trust trust);

#endif
