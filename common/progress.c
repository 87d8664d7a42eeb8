#include "common/progress.h"

#include "common/fail.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile struct progress *shared_progress(void)
{
    static struct progress unwatched;
    static struct progress *progress;
    if (progress)
        return progress;
    const char *path = getenv("SPILLGRAM_PROGRESS");
    if (!path)
        return progress = &unwatched;
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        fail_errno("cannot open %s", path);
    progress = mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (progress == MAP_FAILED)
        fail_errno("cannot map %s", path);
    close(fd);
    return progress;
}

void progress_tick(void)
{
    shared_progress()->ticks++;
}

void progress_report(uint64_t done, uint64_t total)
{
    volatile struct progress *progress = shared_progress();
    progress->total = total;
    progress->done = done;
    progress->ticks++;
}
