/* From a task of the graph to its record (runner/execute/task_record.h). */
#ifndef RUNNER_SCHEDULE_DESCRIBE_TASK_H
#define RUNNER_SCHEDULE_DESCRIBE_TASK_H

#include "runner/graph/graph.h"

/* For the host and the slots that the task has been given. */
void describe_task(const struct graph *graph, const struct task *task, const char *record_path);

#endif
