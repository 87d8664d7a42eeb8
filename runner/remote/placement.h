/* Which machine runs a task. The workers of a phase share these decisions through the board. */
#ifndef RUNNER_REMOTE_PLACEMENT_H
#define RUNNER_REMOTE_PLACEMENT_H

#include "runner/graph/graph.h"

/* Takes a slot of the least busy machine that may run the task. Returns NULL if none is free. */
struct host *placement_take_slot(const struct graph *graph, bool may_travel);
void placement_free_slot(const struct graph *graph, struct host *host);
/* Uses the host no more in this invocation, and says so once. `problem` follows its name. */
void placement_drop_host(const struct graph *graph, struct host *host, const char *problem);

/* Adds one, unless the counter is at the limit. */
bool counter_take(_Atomic uint32_t *counter, uint32_t limit);

#endif
