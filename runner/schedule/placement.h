/* Which machine runs a task, and in how many of its slots. A slot is a core and a share of
 * --memory; a task that needs more memory takes several, so fewer tasks run beside it. */
#ifndef RUNNER_SCHEDULE_PLACEMENT_H
#define RUNNER_SCHEDULE_PLACEMENT_H

#include "runner/graph/graph.h"

/* Sets the task's host and slots to the best choice, and returns whether that has room now. With
 * `may_queue`, a task may also wait in the back end, behind those that fill this machine's slots.
 */
bool placement_choose(const struct graph *graph, struct task *task, bool may_queue);
/* The largest share of memory that any machine can give the task. */
uint64_t placement_most_memory(const struct graph *graph, const struct task *task);
bool placement_any_host_is_left(const struct graph *graph);

#endif
