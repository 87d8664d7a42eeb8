#include "runner/remote/session.h"

#include "common/child.h"
#include "common/cores.h"
#include "common/files.h"
#include "common/memory.h"
#include "runner/execute/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREFIX "spillgram-host."
#define UNIQUE "XXXXXX"

enum {
    IDLE_BEAT_MILLISECONDS = 5000,
    CHILD_POLL_MILLISECONDS = 100,
    LOCK_ATTEMPTS = 5,
    REMOVAL_ATTEMPTS = 50,
    REMOVAL_PAUSE_MILLISECONDS = 20,
};

static volatile sig_atomic_t told_to_end;

static void end_soon(int signal_number)
{
    (void)signal_number;
    told_to_end = true;
}

static void just_wake(int signal_number)
{
    (void)signal_number;
}

static void on_ending_signals(void (*handler)(int))
{
    signal(SIGHUP, handler);
    signal(SIGINT, handler);
    signal(SIGTERM, handler);
}

/* Not /tmp, which is often in memory. */
static const char *base_directory(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

/* A directory's lock says that its session lives. Returns -1 if it is taken or not ours. */
static int lock_directory(const char *path)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 || (flock(fd, LOCK_EX | LOCK_NB) == 0 && lstat(path, &status) == 0 &&
                   status.st_uid == geteuid()))
        return fd;
    close(fd);
    return -1;
}

static void remove_dead_sessions(void)
{
    DIR *entries = opendir(base_directory());
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0 ||
            strlen(entry->d_name) != strlen(PREFIX UNIQUE))
            continue;
        char *path = format_string("%s/%s", base_directory(), entry->d_name);
        int lock = lock_directory(path);
        if (lock >= 0) {
            remove_tree(path);
            close(lock);
        }
        free(path);
    }
    closedir(entries);
}

/* Until it is locked, a session that starts beside ours may take the directory for a dead one. */
static char *make_locked_directory(void)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        char *path = format_string("%s/" PREFIX UNIQUE, base_directory());
        if (!mkdtemp(path))
            fail_errno("cannot make a directory in %s", base_directory());
        if (lock_directory(path) >= 0)
            return path;
        rmdir(path);
        free(path);
    }
    fail("cannot lock a directory in %s; set TMPDIR to one on a local disk", base_directory());
}

/* Also returns after a signal. */
static bool await_hangup(const struct wire *wire, int milliseconds)
{
    struct pollfd input = {.fd = wire->in, .events = POLLRDHUP};
    return poll(&input, 1, milliseconds) > 0 || told_to_end;
}

/* Tasks that are just ending may still add files. */
static void remove_session(const char *path)
{
    remove_tree(path);
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && access(path, F_OK) == 0; attempt++) {
        poll(NULL, 0, REMOVAL_PAUSE_MILLISECONDS);
        remove_tree(path);
    }
}

void session_hold(struct wire *wire)
{
    on_ending_signals(end_soon);
    char *path = make_locked_directory();
    const char *name = path + strlen(path) - strlen(UNIQUE);
    wire_send(wire, (struct frame){FRAME_SESSION, {count_usable_cores()}, text_of(name)});
    remove_dead_sessions();
    /* Only by sending does TCP find out that the coordinator has vanished. */
    while (!wire->fault && !told_to_end && !await_hangup(wire, IDLE_BEAT_MILLISECONDS))
        wire_beat(wire, (struct progress){0});
    remove_session(path);
    free(path);
}

static _Noreturn void work_in(const char *path, void (*work)(struct wire *wire), struct wire *wire)
{
    on_ending_signals(SIG_DFL);
    signal(SIGCHLD, SIG_DFL);
    helper_start();
    if (chdir(path) != 0)
        fail_errno("cannot enter %s", path);
    work(wire);
    exit(EXIT_SUCCESS);
}

static int supervise(pid_t child, const struct wire *wire)
{
    while (!process_has_ended(child))
        if (await_hangup(wire, CHILD_POLL_MILLISECONDS) && kill(child, SIGKILL) == 0)
            break;
    return child_wait(child);
}

int session_run(const char *name, void (*work)(struct wire *wire), struct wire *wire)
{
    on_ending_signals(end_soon);
    signal(SIGCHLD, just_wake);
    char *path = format_string("%s/" PREFIX "%s/task." UNIQUE, base_directory(), name);
    if (!mkdtemp(path))
        fail_errno("cannot make a directory in %s/" PREFIX "%s", base_directory(), name);
    /* The task's programs die with the child, and we wait for them before we remove their files. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t child = fork();
    if (child == 0)
        work_in(path, work, wire);
    int status = child > 0 ? supervise(child, wire) : STATUS_FAILED;
    while (TEMP_FAILURE_RETRY(wait(NULL)) > 0)
        continue;
    remove_tree(path);
    free(path);
    return status;
}
