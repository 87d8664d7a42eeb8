/* The life of one task: wait for its inputs and for a free slot, run its program here or on
 * another host, hash its outputs, write its marker, and delete what it has spent.
 *
 * A worker's stderr is a pipe to the watcher (watcher.h). An empty line there wakes the watcher,
 * and when the watcher is gone the worker ends. */
#ifndef RUNNER_EXECUTE_WORKER_H
#define RUNNER_EXECUTE_WORKER_H

#include "runner/graph/graph.h"

/* Returns when the task is done, and exits if it fails. */
void worker_run_task(const struct graph *graph, struct task *task);
/* Runs all pending tasks in child processes, for a phase that is not worth GNU parallel's start. */
void worker_run_all(const struct graph *graph);

#endif
