/* Loaded into every process of a job, to trace and to break its steps: the writes, syncs, renames,
 * links and removals below FAULT_DIR. A step reads "write model/work/totals.spillgram-tmp", with
 * the path relative to that directory.
 *
 *   FAULT_STATE       a directory: `steps` gets a line for each step, and `struck` the pid and the
 *                     step that the fault hit
 *   FAULT_MATCH       only steps that fit this glob are counted (*)
 *   FAULT_AT          the fault hits the counted step of this number (1)
 *   FAULT             kill-job   SIGKILL to the shell and to this process, after half a write
 *                     kill-one   the same, to this process alone
 *                     full       half a write, then ENOSPC for all writes of any process
 *                     full-once  ENOSPC for this step alone
 *                     pause      waits until FAULT_STATE/go is not empty
 *                     short      every write stores only half of its bytes
 *   FAULT_FREE_BYTES  what statvfs finds free, of a terabyte
 *   FAULT_FREE_AFTER  but only once this file exists in the caller's directory
 */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

enum verdict {
    PROCEED,
    SHORTEN,
    REFUSE,
    KILL,
};

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static long number_setting(const char *name, const char *otherwise)
{
    return strtol(setting(name, otherwise), NULL, 10);
}

static bool fault_is(const char *name)
{
    return strcmp(setting("FAULT", ""), name) == 0;
}

static int open_state(const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", setting("FAULT_STATE", ""), name);
    return open(path, flags | O_CLOEXEC, 0666);
}

static bool state_is_set(const char *name)
{
    int fd = open_state(name, O_RDONLY);
    bool set = lseek(fd, 0, SEEK_END) > 0;
    close(fd);
    return set;
}

/* Returns the file's new length, which no other process gets. */
static long append_state(const char *name, const char *text)
{
    int fd = open_state(name, O_WRONLY | O_CREAT | O_APPEND);
    if (fd < 0 || syscall(SYS_write, fd, text, strlen(text)) < 0)
        abort();
    long length = lseek(fd, 0, SEEK_CUR);
    close(fd);
    return length;
}

static enum verdict strike(const char *step)
{
    char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "%d %s\n", getpid(), step);
    append_state("struck", line);
    while (fault_is("pause") && !state_is_set("go"))
        usleep(20000);
    if (fault_is("kill-job") || fault_is("kill-one"))
        return KILL;
    return fault_is("full") ? SHORTEN : fault_is("full-once") ? REFUSE : PROCEED;
}

/* These are written by the clock, and would shift the other steps' numbers from run to run. */
static bool is_timed(const char *path)
{
    return strstr(path, ".spillgram/status") || strstr(path, ".spillgram/run/journal");
}

static enum verdict judge(const char *action, const char *path)
{
    const char *directory = setting("FAULT_DIR", "(none)");
    size_t length = strlen(directory);
    if (strncmp(path, directory, length) != 0 || path[length] != '/')
        return PROCEED;
    bool is_write = strcmp(action, "write") == 0;
    if (is_write && fault_is("full") && state_is_set("struck"))
        return REFUSE;
    char step[PATH_MAX + 16];
    int step_length = snprintf(step, sizeof step - 1, "%s %s", action, path + length + 1);
    bool counted = fnmatch(setting("FAULT_MATCH", "*"), step, 0) == 0;
    if (!is_timed(path)) {
        char line[sizeof step + 1];
        snprintf(line, sizeof line, "%.*s\n", step_length, step);
        append_state("steps", line);
        if (counted && append_state("count", ".") == number_setting("FAULT_AT", "1"))
            return strike(step);
    }
    return is_write && fault_is("short") ? SHORTEN : PROCEED;
}

static enum verdict judge_descriptor(const char *action, int fd)
{
    char name[32], path[PATH_MAX] = "";
    snprintf(name, sizeof name, "/proc/self/fd/%d", fd);
    if (fd <= STDERR_FILENO || readlink(name, path, sizeof path - 1) < 0)
        return PROCEED;
    return judge(action, path);
}

static enum verdict judge_path(const char *action, const char *path)
{
    char directory[PATH_MAX], absolute[2 * PATH_MAX];
    if (*path == '/' || !getcwd(directory, sizeof directory))
        return judge(action, path);
    snprintf(absolute, sizeof absolute, "%s/%s", directory, path);
    return judge(action, absolute);
}

static void die_if_killed(enum verdict verdict)
{
    if (verdict != KILL)
        return;
    pid_t orchestrator = (pid_t)number_setting("SPILLGRAM_PID", "0");
    if (fault_is("kill-job") && orchestrator > 1)
        kill(orchestrator, SIGKILL);
    raise(SIGKILL);
}

/* For a step that is all or nothing. */
static bool is_refused(enum verdict verdict)
{
    die_if_killed(verdict);
    if (verdict != PROCEED)
        errno = ENOSPC;
    return verdict != PROCEED;
}

static ssize_t write_by(long call, int fd, const void *bytes, size_t length, off_t offset)
{
    enum verdict verdict = judge_descriptor("write", fd);
    if (verdict == REFUSE) {
        errno = ENOSPC;
        return -1;
    }
    size_t allowed = verdict == PROCEED ? length : (length + 1) / 2;
    ssize_t written = syscall(call, fd, bytes, allowed, offset);
    die_if_killed(verdict);
    return written;
}

ssize_t write(int fd, const void *bytes, size_t length)
{
    return write_by(SYS_write, fd, bytes, length, 0);
}

ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset)
{
    return write_by(SYS_pwrite64, fd, bytes, length, offset);
}

/* No test needs the bytes on the disk, and hundreds of runs would wait for it. */
int fsync(int fd)
{
    return is_refused(judge_descriptor("sync", fd)) ? -1 : 0;
}

int rename(const char *from, const char *to)
{
    return is_refused(judge_path("rename", to)) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int link(const char *from, const char *to)
{
    return is_refused(judge_path("link", to)) ? -1 : linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink(const char *path)
{
    if (access(path, F_OK) == 0)
        die_if_killed(judge_path("remove", path));
    return unlinkat(AT_FDCWD, path, 0);
}

int statvfs(const char *path, struct statvfs *disk)
{
    (void)path;
    const fsblkcnt_t size = 1ULL << 40;
    bool shrunk = getenv("FAULT_FREE_BYTES") && !access(setting("FAULT_FREE_AFTER", "."), F_OK);
    *disk = (struct statvfs){.f_frsize = 1, .f_blocks = size, .f_bavail = size};
    if (shrunk)
        disk->f_bavail = (fsblkcnt_t)number_setting("FAULT_FREE_BYTES", "");
    return 0;
}
