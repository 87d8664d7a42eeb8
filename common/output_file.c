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

/* A file is synced in the background each time that it has grown by so much, so that its last sync
 * has little to wait for. Starting the write-back is not enough: disks have caches of their own. */
enum {
    EARLY_SYNC_BYTES = 2 << 20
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

static struct output_file *new_file(const char *path)
{
    static bool prepared;
    if (!prepared) {
        prepared = true;
        atexit(remove_uncommitted);
        signal(SIGXFSZ, SIG_IGN); /* so that `ulimit -f` gives a message, not a core dump */
    }
    struct output_file *file = allocate(1, sizeof *file);
    file->path = format_string("%s", path);
    return file;
}

struct output_file *output_file_open_shared(const char *path, const char *suffix)
{
    struct output_file *file = new_file(path);
    file->temporary_path = format_string("%s%s", path, suffix);
    open_temporary(file, O_CREAT | O_NOFOLLOW);
    return file;
}

void output_file_seek(struct output_file *file, uint64_t offset)
{
    file->size_bytes = offset;
}

struct output_file *output_file_create(const char *path)
{
    struct output_file *file = new_file(path);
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

/* A failure is reported only to the first sync after it, so none may be ignored. */
static void finish_early_sync(struct output_file *file)
{
    if (!file->is_syncing)
        return;
    while ((errno = aio_error(&file->early_sync)) == EINPROGRESS)
        aio_suspend(&(const struct aiocb *){&file->early_sync}, 1, NULL);
    file->is_syncing = false;
    if (errno)
        fail_errno("cannot write %s", file->path);
}

void output_file_write(struct output_file *file, const void *bytes, size_t length)
{
    output_file_patch(file, file->size_bytes, bytes, length);
    file->size_bytes += length;
    file->unsynced_bytes += length;
    if (file->unsynced_bytes < EARLY_SYNC_BYTES || !must_survive_power_cut() ||
        (file->is_syncing && aio_error(&file->early_sync) == EINPROGRESS))
        return;
    finish_early_sync(file);
    file->early_sync =
        (struct aiocb){.aio_fildes = file->fd, .aio_sigevent.sigev_notify = SIGEV_NONE};
    file->is_syncing = aio_fsync(O_DSYNC, &file->early_sync) == 0;
    file->unsynced_bytes = 0;
}

void output_file_write_uncached(struct output_file *file, const void *bytes, size_t length)
{
    ssize_t written = 0;
    if (must_survive_power_cut() && fcntl(file->fd, F_SETFL, O_DIRECT) == 0) {
        written = pwrite(file->fd, bytes, length, (off_t)file->size_bytes);
        if (written < 0 && errno != EINVAL && errno != EINTR)
            fail_errno("cannot write %s", file->path);
        (void)fcntl(file->fd, F_SETFL, 0);
    }
    const size_t done = written > 0 ? (size_t)written : 0;
    file->size_bytes += done;
    file->unsynced_bytes += done;
    output_file_write(file, (const char *)bytes + done, length - done);
}

void output_file_pause(struct output_file *file)
{
    finish_early_sync(file);
    if (file->fd >= 0 && close(file->fd) != 0)
        fail_errno("cannot write %s", file->path);
    file->fd = -1;
}

static void release(struct output_file *file)
{
    pthread_mutex_lock(&open_files_lock);
    struct output_file **link = &open_files;
    while (*link && *link != file)
        link = &(*link)->next_open;
    if (*link)
        *link = file->next_open;
    pthread_mutex_unlock(&open_files_lock);
    free(file->path);
    free(file->temporary_path);
    free(file);
}

static void sync_and_close(struct output_file *file)
{
    output_file_resume(file);
    if (must_survive_power_cut() && fsync(file->fd) != 0)
        fail_errno("cannot write %s", file->path);
    output_file_pause(file);
}

void output_file_leave(struct output_file *file)
{
    sync_and_close(file);
    release(file);
}

void output_file_commit(struct output_file *file)
{
    sync_and_close(file);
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
