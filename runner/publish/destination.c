#include "runner/publish/destination.h"

#include "common/files.h"
#include "common/memory.h"
#include "common/units.h"
#include "runner/status/status.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd/"
#define ACCESS_LIST "system.posix_acl_access"

enum {
    MOST_LINKS = 40, /* as in the kernel */
    BLOCK_BYTES = 1 << 20,
    ACCESS_LIST_BYTES = 64 << 10,
};

/* Returns -1 for any other path. */
static int descriptor_in(const char *path)
{
    size_t length = strlen(DESCRIPTORS);
    return strncmp(path, DESCRIPTORS, length) == 0 ? (int)strtol(path + length, NULL, 10) : -1;
}

static const char *name_of(const char *path)
{
    return descriptor_in(path) == STDOUT_FILENO ? "to standard output" : path;
}

/* Every program of the job has the caller's descriptors under the same numbers. */
static struct destination own_descriptor(const char *number)
{
    char *path = format_string(DESCRIPTORS "%s", number);
    int flags = access(path, F_OK) == 0 ? fcntl(descriptor_in(path), F_GETFL) : -1;
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
        fail("cannot write %s: it is not open for writing", name_of(path));
    return (struct destination){path, true};
}

static bool holds_own_descriptors(const char *real_directory)
{
    char own[PATH_MAX];
    return (realpath(DESCRIPTORS, own) && strcmp(real_directory, own) == 0) ||
           (realpath("/proc/thread-self/fd", own) && strcmp(real_directory, own) == 0);
}

/* There, a link stands for an open file, and what it reads need not be that file's path. */
static bool is_in_proc(const char *directory)
{
    struct statfs system;
    return statfs(directory, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

static struct destination follow(const char *given, const char *path, int links_left)
{
    if (strcmp(path, "/dev/stdout") == 0)
        return own_descriptor("1");
    const char *name = strrchr(path, '/') + 1;
    char directory[PATH_MAX], target[PATH_MAX] = "";
    char *parent = format_string("%.*s", (int)(name - path), path);
    make_parent_directories(parent);
    if (!realpath(parent, directory))
        fail_errno("cannot write %s", given);
    free(parent);
    if (*name && holds_own_descriptors(directory))
        return own_descriptor(name);
    char *real = format_string("%s/%s", directory[1] ? directory : "", name);
    if (is_in_proc(directory) || readlink(real, target, sizeof target - 1) < 0)
        return (struct destination){real, is_in_proc(directory) || is_stream(real)};
    free(real);
    if (links_left == 0)
        fail("cannot write %s: %s", given, strerror(ELOOP));
    char *next =
        format_string("%s%s%s", *target == '/' ? "" : directory, *target == '/' ? "" : "/", target);
    struct destination destination = follow(given, next, links_left - 1);
    free(next);
    return destination;
}

struct destination destination_resolve(const char *path)
{
    return follow(path, path, MOST_LINKS);
}

struct stream {
    const char *path;
    uint64_t stall_seconds, waited_seconds;
};

static void interrupt(int signal_number)
{
    (void)signal_number;
}

/* A descriptor is shared with the caller, so it cannot be made non-blocking. Instead a timer
 * interrupts the call that waits, once a second. */
static void set_timer(long seconds)
{
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{seconds, 0}, {seconds, 0}}, NULL);
}

static void note_failed_call(struct stream *stream)
{
    if (errno != EINTR)
        fail_errno("cannot write %s", name_of(stream->path));
    if (++stream->waited_seconds >= stream->stall_seconds)
        status_fail("stalled",
                    "stalled: nobody has read what goes %s%s for %s; see --stall-timeout",
                    name_of(stream->path) == stream->path ? "to " : "", name_of(stream->path),
                    duration_text((double)stream->stall_seconds).text);
}

static void write_block(struct stream *stream, int fd, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = write(fd, bytes, length);
        if (written > 0) {
            bytes += written;
            length -= (size_t)written;
            stream->waited_seconds = 0;
            status_heartbeat();
        } else if (errno != EAGAIN || poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1) < 0) {
            note_failed_call(stream);
        }
    }
}

void destination_stream(const char *from, const char *path, uint64_t stall_seconds)
{
    struct stream stream = {path, stall_seconds, 0};
    int source = open(from, O_RDONLY | O_CLOEXEC), fd;
    set_timer(1);
    while ((fd = descriptor_in(path) >= 0
                     ? dup(descriptor_in(path))
                     : open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC)) < 0)
        note_failed_call(&stream);
    char *block = reallocate(NULL, BLOCK_BYTES, 1);
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(source, block, BLOCK_BYTES))) > 0)
        write_block(&stream, fd, block, (size_t)count);
    if (count < 0)
        fail_errno("cannot read %s", from);
    set_timer(0);
    if (close(fd) != 0)
        fail_errno("cannot write %s", name_of(path));
    close(source);
    free(block);
}

/* Only root can give a file away, and some file systems have no modes: what can be kept is. */
void destination_keep_permissions(struct output_file *file)
{
    struct stat old;
    if (stat(file->path, &old) != 0)
        return;
    /* Open from here on, since the new mode may not let us open it again. */
    output_file_resume(file);
    if (fchown(file->fd, old.st_uid, old.st_gid) != 0)
        (void)!fchown(file->fd, (uid_t)-1, old.st_gid);
    char list[ACCESS_LIST_BYTES];
    ssize_t length = getxattr(file->path, ACCESS_LIST, list, sizeof list);
    if (length > 0)
        (void)fsetxattr(file->fd, ACCESS_LIST, list, (size_t)length, 0);
    else
        (void)fremovexattr(file->fd, ACCESS_LIST);
    (void)fchmod(file->fd, old.st_mode & 0777);
}
