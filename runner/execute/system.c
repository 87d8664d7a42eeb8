#include "runner/execute/system.h"

#include "common/fail.h"

#include <signal.h>
#include <stdlib.h>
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
