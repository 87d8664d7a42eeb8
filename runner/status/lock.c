#include "runner/status/lock.h"

#include "common/fail.h"
#include "common/files.h"
#include "runner/execute/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PID_BYTES = 11,
    RETRY_MICROSECONDS = 10000,
    LIVE_HOLDER_RETRIES = 20,   /* it may have been killed just now */
    DEAD_HOLDER_RETRIES = 1000, /* its workers may be in a last sync */
};

static int holder_of(int fd)
{
    char digits[PID_BYTES + 1] = "";
    return pread(fd, digits, PID_BYTES, 0) > 0 ? (int)strtol(digits, NULL, 10) : 0;
}

void lock_take(int fd, const char *directory, int owner_pid)
{
    struct flock whole_file = {.l_type = F_WRLCK};
    for (int retries = 0; fcntl(fd, F_OFD_SETLK, &whole_file) != 0; retries++) {
        if (errno != EAGAIN && errno != EACCES)
            fail_errno("cannot lock %s", directory);
        int holder = holder_of(fd);
        if (retries >= (process_is_alive(holder) ? LIVE_HOLDER_RETRIES : DEAD_HOLDER_RETRIES))
            fail("%s is in use by another run, pid %d; wait for it, or use another directory",
                 directory, holder);
        usleep(RETRY_MICROSECONDS);
    }
    char digits[PID_BYTES + 2];
    snprintf(digits, sizeof digits, "%-*d\n", PID_BYTES - 1, owner_pid);
    if (!write_fully(fd, digits, PID_BYTES))
        fail_errno("cannot write the lock of %s", directory);
}

bool lock_is_held(const char *path)
{
    struct flock whole_file = {.l_type = F_RDLCK};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool held = fcntl(fd, F_OFD_GETLK, &whole_file) == 0 && whole_file.l_type != F_UNLCK;
    close(fd);
    return held;
}
