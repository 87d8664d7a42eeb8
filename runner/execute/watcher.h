/* Watches a phase: starts the command that dispatches its tasks, passes the workers' messages on,
 * shows progress, and ends everything on a failure, a stall or a signal.
 *
 * Success is read from the board, never from the dispatcher: GNU parallel exits 0 on a hang-up. */
#ifndef RUNNER_EXECUTE_WATCHER_H
#define RUNNER_EXECUTE_WATCHER_H

#include "runner/graph/graph.h"

/* Returns an exit status once no process of the phase is left. */
int watcher_run(const struct graph *graph, const char *const dispatcher[]);

#endif
