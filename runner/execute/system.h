/* The clocks, and the lifetime of the runner's processes. */
#ifndef RUNNER_EXECUTE_SYSTEM_H
#define RUNNER_EXECUTE_SYSTEM_H

#include <stdbool.h>
#include <sys/types.h>

double wall_seconds(void);
double steady_seconds(void);
/* The time since `*last_look`, which becomes now. A long gap counts little: it means that this
 * process was suspended, which is nobody's stall. */
double waking_seconds_since(double *last_look);
/* After this long without a word, another machine is given up; 0 for never. */
double longest_silence_seconds(void);

/* Every program of the runner dies with its parent, and reports a write past `ulimit -f`. */
void helper_start(void);
/* The same for a child of the job's shell, which may have died already. */
void job_helper_start(void);

/* Leaves the child to be waited for, so its id is not yet free for another process. */
bool process_has_ended(pid_t child);
bool process_is_alive(int pid);
/* Their ids, with spaces between, to free(); NULL if the kernel does not tell. */
char *children_of(long pid);
/* Kills and awaits this process's children, and the orphans that it has adopted. */
void end_child_processes(void);
/* The job's locks are among them, and must not outlast it in a process that nobody ends. */
void keep_descriptors_from_children(void);

#endif
