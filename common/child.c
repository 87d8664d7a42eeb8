#include "common/child.h"

#include "common/fail.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become(const char *const argv[], const int descriptors[3], pid_t parent)
{
    /* The parent may have died before the request took hold. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(STATUS_FAILED);
    sigset_t no_signals;
    sigemptyset(&no_signals);
    sigprocmask(SIG_SETMASK, &no_signals, NULL);
    signal(SIGPIPE, SIG_DFL);
    for (int standard = 0; standard < 3; standard++)
        if (descriptors[standard] >= 0 && dup2(descriptors[standard], standard) < 0)
            _exit(STATUS_FAILED);
    execvp(argv[0], (char *const *)argv);
    fprintf(stderr, "spillgram: cannot run %s: %s; is it installed?\n", argv[0], strerror(errno));
    _exit(CHILD_CANNOT_RUN);
}

pid_t child_start(const char *const argv[], int stdin_fd, int stdout_fd, int stderr_fd)
{
    /* Where the caller ignores it, a child would leave no status to wait for. */
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    pid_t child = fork();
    if (child < 0)
        fail_errno("cannot start %s", argv[0]);
    if (child == 0)
        become(argv, (const int[]){stdin_fd, stdout_fd, stderr_fd}, parent);
    return child;
}

int child_wait(pid_t child)
{
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            fail_errno("cannot wait for process %d", (int)child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
