#include "runner/execute/system.h"

#include "common/files.h"
#include "common/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const double LONGEST_GAP_SECONDS = 1, USUAL_SILENCE_SECONDS = 60;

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

double waking_seconds_since(double *last_look)
{
    double before = *last_look;
    *last_look = steady_seconds();
    return fmin(*last_look - before, LONGEST_GAP_SECONDS);
}

double longest_silence_seconds(void)
{
    const char *chosen = getenv("SPILLGRAM_HOST_TIMEOUT");
    return chosen && *chosen ? strtod(chosen, NULL) : USUAL_SILENCE_SECONDS;
}

void helper_start(void)
{
    signal(SIGCHLD, SIG_DFL); /* a caller that ignores it would leave us no child to wait for */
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

bool process_is_alive(int pid)
{
    char *path = format_string("/proc/%d/status", pid);
    char *status = read_whole_file(path, NULL);
    bool alive = status && !strstr(status, "\nState:\tZ");
    free(status);
    free(path);
    return alive;
}

char *children_of(long pid)
{
    char *path = format_string("/proc/%ld/task/%ld/children", pid, pid);
    char *children = read_whole_file(path, NULL);
    free(path);
    return children;
}

void end_child_processes(void)
{
    do {
        char *children = children_of(getpid());
        long child;
        for (char *rest = children; rest && (child = strtol(rest, &rest, 10)) > 0;)
            kill((pid_t)child, SIGKILL);
        free(children);
    } while (TEMP_FAILURE_RETRY(wait(NULL)) > 0);
}

void keep_descriptors_from_children(void)
{
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        fail_errno("cannot read /proc/self/fd");
    for (const struct dirent *entry; (entry = readdir(descriptors));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO)
            (void)fcntl(fd, F_SETFD, FD_CLOEXEC);
    }
    closedir(descriptors);
}
