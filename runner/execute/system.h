/* The clocks, and the lifetime of the runner's processes. */
#ifndef RUNNER_EXECUTE_SYSTEM_H
#define RUNNER_EXECUTE_SYSTEM_H

#include <stdbool.h>
#include <sys/types.h>

double wall_seconds(void);
double steady_seconds(void);

/* Every program of the runner dies with its parent, and reports a write past `ulimit -f`. */
void helper_start(void);
/* The same for a child of the job's shell, which may have died already. */
void job_helper_start(void);

/* Leaves the child to be waited for, so its id is not yet free for another process. */
bool process_has_ended(pid_t child);

#endif
