/* Runs a phase: starts the back end, connects it to the scheduler, shows progress, and ends
 * everything on a failure, a stall or a signal.
 *
 * Success is what the tasks report, never the back end's status: GNU parallel exits 0 on a
 * hang-up. */
#ifndef RUNNER_SCHEDULE_WATCHER_H
#define RUNNER_SCHEDULE_WATCHER_H

#include "runner/graph/graph.h"

/* Returns an exit status once no process of the phase is left on this machine. */
int watcher_run(const struct graph *graph, const char *const back_end[], bool back_end_queues);

#endif
