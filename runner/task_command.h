/* A task's command line, with its slices, side files and tuning appended. */
#ifndef RUNNER_TASK_COMMAND_H
#define RUNNER_TASK_COMMAND_H

#include "runner/graph.h"
#include "runner/records.h"

/* Appends the words. With `for_host`, files of the user's are named by task_remote_path(). */
void task_command_put(struct record_writer *words, const struct graph *graph,
                      const struct task *task, bool for_host);
/* Where a file lies in a host's copy of the work directory; for the caller to free(). */
char *task_remote_path(const struct graph *graph, const struct file *file);

#endif
