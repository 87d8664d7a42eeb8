/* Helper programs, such as duckdb, that die when their parent does. */
#ifndef COMMON_CHILD_H
#define COMMON_CHILD_H

#include <sys/types.h>

enum {
    CHILD_CANNOT_RUN = 127 /* an exit status */
};

/* Runs argv[0] from PATH, with no shell. A descriptor of -1 keeps the parent's. Open pipes with
 * O_CLOEXEC, or the child holds their other end. */
pid_t child_start(const char *const argv[], int stdin_fd, int stdout_fd, int stderr_fd);
/* Returns the exit status, or 128 plus the signal that ended the child. */
int child_wait(pid_t child);

#endif
