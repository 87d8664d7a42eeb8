#include "runner/system.h"

#include "common/bytes.h"
#include "common/checksum.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double wall_seconds(void)
{
    return seconds_of(CLOCK_REALTIME);
}

double steady_seconds(void)
{
    return seconds_of(CLOCK_MONOTONIC);
}

void helper_start(void)
{
    signal(SIGXFSZ, SIG_IGN);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0)
        fail_errno("cannot follow the parent process");
}

void job_helper_start(void)
{
    helper_start();
    const char *shell = getenv("SPILLGRAM_PID");
    if (shell && strtol(shell, NULL, 10) != getppid())
        exit(STATUS_FAILED);
}

bool process_has_ended(pid_t child)
{
    siginfo_t ending = {0};
    return waitid(P_PID, (id_t)child, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid;
}

bool write_fully(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

char *read_to_end(int fd, size_t *length)
{
    char *bytes = NULL;
    size_t used = 0, capacity = 0;
    for (ssize_t count = 1; count > 0; used += count > 0 ? (size_t)count : 0) {
        bytes = grow_array(bytes, &capacity, used + 4096, 1);
        count = TEMP_FAILURE_RETRY(read(fd, bytes + used, capacity - used - 1));
    }
    bytes[used] = '\0';
    if (length)
        *length = used;
    return bytes;
}

char *read_whole_file(const char *path, size_t *length)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *bytes = read_to_end(fd, length);
    close(fd);
    return bytes;
}

int memory_file_create(void)
{
    int fd = memfd_create("spillgram", MFD_CLOEXEC);
    if (fd < 0)
        fail_errno("cannot make a file in memory");
    return fd;
}

char *memory_file_take(int fd, size_t *length)
{
    lseek(fd, 0, SEEK_SET);
    char *bytes = read_to_end(fd, length);
    close(fd);
    return bytes;
}

bool remove_file(const char *path)
{
    if (unlink(path) == 0)
        return true;
    if (errno != ENOENT && errno != ENOTDIR)
        fail_errno("cannot remove %s", path);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    (void)nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void remove_temporaries_in(const char *directory)
{
    DIR *entries = opendir(directory);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fnmatch("*" TEMPORARY_SUFFIX "*", entry->d_name, 0) == 0)
            unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
}

void make_parent_directories(const char *path)
{
    char *prefix = format_string("%s", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) == 0)
            sync_directory_of(prefix);
        else if (errno != EEXIST)
            fail_errno("cannot make the directory %s", prefix);
        *slash = '/';
    }
    free(prefix);
}

bool share_a_directory(const char *a, const char *b)
{
    size_t length = (size_t)(basename(a) - a);
    return length == (size_t)(basename(b) - b) && memcmp(a, b, length) == 0;
}

bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

uint64_t file_stamp(const struct stat *status)
{
    const int64_t fields[] = {(int64_t)status->st_ino, status->st_size,
                              status->st_mtim.tv_sec,  status->st_mtim.tv_nsec,
                              status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
    return checksum_bytes(fields, sizeof fields, 0);
}

struct short_text size_text(uint64_t bytes)
{
    static const char *const units[] = {"bytes", "KB", "MB", "GB", "TB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < LENGTH_OF(units); unit++)
        amount /= 1024;
    struct short_text size;
    snprintf(size.text, sizeof size.text, "%.*f %s", unit && amount < 100, amount, units[unit]);
    return size;
}

struct short_text duration_text(double seconds)
{
    struct short_text duration;
    unsigned whole = (unsigned)seconds;
    if (whole < 60)
        snprintf(duration.text, sizeof duration.text, "%.*f s", whole < 10 ? 2 : 0, seconds);
    else if (whole < 3600)
        snprintf(duration.text, sizeof duration.text, "%um%02us", whole / 60, whole % 60);
    else
        snprintf(duration.text, sizeof duration.text, "%uh%02um", whole / 3600, whole / 60 % 60);
    return duration;
}
