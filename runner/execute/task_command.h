/* A task's command line, with its slices, side files and tuning appended. */
#ifndef RUNNER_EXECUTE_TASK_COMMAND_H
#define RUNNER_EXECUTE_TASK_COMMAND_H

#include "common/job/records.h"
#include "runner/graph/graph.h"

/* Appends the words. For another host than this, files are named by task_remote_path(), and the
 * tuning --memory= is that host's. */
void task_command_put(struct buffer *words, const struct graph *graph, const struct task *task,
                      const struct host *host);
/* Where a file lies in a host's copy of the work directory; for the caller to free(). */
char *task_remote_path(const struct graph *graph, const struct file *file);

#endif
