/* One ssh command that runs serve-task on a host, and why it failed if it did. */
#ifndef RUNNER_REMOTE_LOGIN_H
#define RUNNER_REMOTE_LOGIN_H

#include "runner/remote/wire.h"

#include <sys/types.h>

struct login {
    struct wire wire; /* the caller may set `still_wanted` and `context` beforehand */
    pid_t ssh;
    int complaints; /* its stderr */
    bool greeted;
    char *other_version;

    bool unreachable; /* once closed: the fault is not with the host's spillgram */
    char *problem;    /* once closed: NULL, or words to follow the host's name, to free() */
};

/* Runs the command, a line for sh. Returns whether spillgram of our version answers. */
bool login_open(struct login *login, const char *command);
/* Due after any login_open(). A sound host gets a moment to remove its files first. */
void login_close(struct login *login);

/* ": " and the last line of what a host wrote, fit for a terminal, or ""; to free(). */
char *last_words_of(const char *messages);

#endif
