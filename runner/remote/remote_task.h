/* The coordinator's side of one task on another host. */
#ifndef RUNNER_REMOTE_REMOTE_TASK_H
#define RUNNER_REMOTE_REMOTE_TASK_H

#include "runner/execute/program.h"
#include "runner/graph/graph.h"

/* Returns NULL if the host ran the program: then `result` is set, and with status 0 the outputs are
 * in the work directory. Otherwise returns words to follow the host's name, to free().
 * `on_wait` is called several times a second, and may exit. */
char *remote_task_run(const struct graph *graph, struct task *task, struct host *host,
                      void (*on_wait)(void), struct program_result *result);

#endif
