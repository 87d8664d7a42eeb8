#include "common/output_file.h"

#include "common/fail.h"
#include "common/memory.h"
#include "common/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The disk is asked to start on this much at a time, so that the last sync has little to wait for.
 */
enum {
    WRITE_BACK_BYTES = 1 << 20
};

static struct output_file *open_files;
/* A thread that writes in the background may fail, and so exit, at any moment. */
static pthread_mutex_t open_files_lock = PTHREAD_MUTEX_INITIALIZER;

/* The runner says so of a job that keeps nothing, such as `stats` without --out-dir. */
static bool must_survive_power_cut(void)
{
    return !getenv("SPILLGRAM_DISPOSABLE");
}

static void remove_uncommitted(void)
{
    pthread_mutex_lock(&open_files_lock);
    for (const struct output_file *file = open_files; file; file = file->next_open)
        unlink(file->temporary_path);
    pthread_mutex_unlock(&open_files_lock);
}

static void open_temporary(struct output_file *file, int flags)
{
    file->fd = open(file->temporary_path, O_RDWR | O_CLOEXEC | flags, 0666);
    if (file->fd < 0)
        fail_errno("cannot write %s", file->path);
}

struct output_file *output_file_create(const char *path)
{
    static bool prepared;
    if (!prepared) {
        prepared = true;
        atexit(remove_uncommitted);
        signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` gives a message, not a core dump */
    }
    struct output_file *file = allocate(1, sizeof *file);
    file->path = format_string("%s", path);
    /* The runner sets it where two machines may be writing the same file. */
    const char *attempt = getenv("SPILLGRAM_ATTEMPT");
    file->temporary_path = format_string("%s" TEMPORARY_SUFFIX "%s", path, attempt ? attempt : "");
    /* A leftover may be a link to a finished file, which truncating would destroy. */
    unlink(file->temporary_path);
    open_temporary(file, O_CREAT | O_EXCL);
    pthread_mutex_lock(&open_files_lock);
    file->next_open = open_files;
    open_files = file;
    pthread_mutex_unlock(&open_files_lock);
    return file;
}

void output_file_resume(struct output_file *file)
{
    if (file->fd < 0)
        open_temporary(file, 0);
}

void output_file_patch(struct output_file *file, uint64_t offset, const void *bytes, size_t length)
{
    output_file_resume(file);
    for (size_t done = 0; done < length;) {
        ssize_t written =
            pwrite(file->fd, (const char *)bytes + done, length - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            fail_errno("cannot write %s", file->path);
        done += written > 0 ? (size_t)written : 0;
    }
    progress_tick();
}

void output_file_write(struct output_file *file, const void *bytes, size_t length)
{
    output_file_patch(file, file->size_bytes, bytes, length);
    file->size_bytes += length;
    /* Whole steps only: a page that is on its way to the disk should not be written to again. */
    uint64_t flush_end = file->size_bytes / WRITE_BACK_BYTES * WRITE_BACK_BYTES;
    if (flush_end > file->flushed_bytes && must_survive_power_cut()) {
        (void)sync_file_range(file->fd, (off_t)file->flushed_bytes,
                              (off_t)(flush_end - file->flushed_bytes), SYNC_FILE_RANGE_WRITE);
        file->flushed_bytes = flush_end;
    }
}

void output_file_pause(struct output_file *file)
{
    if (file->fd >= 0 && close(file->fd) != 0)
        fail_errno("cannot write %s", file->path);
    file->fd = -1;
}

static void release(struct output_file *file)
{
    pthread_mutex_lock(&open_files_lock);
    struct output_file **link = &open_files;
    while (*link != file)
        link = &(*link)->next_open;
    *link = file->next_open;
    pthread_mutex_unlock(&open_files_lock);
    free(file->path);
    free(file->temporary_path);
    free(file);
}

void output_file_commit(struct output_file *file)
{
    output_file_resume(file);
    if (must_survive_power_cut() && fsync(file->fd) != 0)
        fail_errno("cannot write %s", file->path);
    output_file_pause(file);
    if (rename(file->temporary_path, file->path) != 0)
        fail_errno("cannot write %s", file->path);
    release(file);
}

void output_file_discard(struct output_file *file)
{
    unlink(file->temporary_path);
    output_file_pause(file);
    release(file);
}

void sync_directory_of(const char *path)
{
    if (!must_survive_power_cut())
        return;
    char *copy = format_string("%s", path);
    const char *directory = dirname(copy);
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* EINVAL: this file system has no such operation. */
    if (fd < 0 || (fsync(fd) != 0 && errno != EINVAL))
        fail_errno("cannot sync the directory %s", directory);
    close(fd);
    free(copy);
}
