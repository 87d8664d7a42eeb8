/* One run at a time in a directory. The lock is the kernel's, on an open file that the orchestrator
 * passes to its helpers. The watcher keeps it until it has ended every task. The
 * file holds the orchestrator's pid. */
#ifndef RUNNER_STATUS_LOCK_H
#define RUNNER_STATUS_LOCK_H

#include <stdbool.h>

/* Fails, naming the holder, if another run has `directory`. */
void lock_take(int fd, const char *directory, int owner_pid);
bool lock_is_held(const char *path);

#endif
