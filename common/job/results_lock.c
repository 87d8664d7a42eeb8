#include "common/job/results_lock.h"

#include "common/job/layout.h"
#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>

enum {
    PATIENCE_MILLISECONDS = 20000
};

static int take(const char *out_directory, int access, int kind)
{
    char *path = format_string("%s/" RESULTS_LOCK_NAME, out_directory);
    int fd = open(path, access | O_CLOEXEC);
    free(path);
    for (int waited = 0;
         waited < PATIENCE_MILLISECONDS && flock(fd, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         waited++)
        poll(NULL, 0, 1);
    return fd;
}

int results_lock_for_reading(const char *out_directory)
{
    return take(out_directory, O_RDONLY, LOCK_SH);
}

int results_lock_for_replacing(const char *out_directory)
{
    return take(out_directory, O_RDWR, LOCK_EX);
}
