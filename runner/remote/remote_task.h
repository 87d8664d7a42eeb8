/* The coordinator's side of one task on another host. */
#ifndef RUNNER_REMOTE_REMOTE_TASK_H
#define RUNNER_REMOTE_REMOTE_TASK_H

#include "runner/execute/task_events.h"
#include "runner/execute/task_record.h"

/* Sets the result's problem, or else its program: with status 0, the outputs are in the work
 * directory. Once logged in, it calls `report` several times a second, and gives up on false. */
void remote_task_run(const struct task_record *record,
                     bool (*report)(struct progress progress, uint64_t memory_bytes),
                     struct task_result *result);

#endif
