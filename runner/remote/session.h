/* A job's directory on a host, $TMPDIR/spillgram-host.NAME. It holds the files that tasks share
 * and a directory for each running task, and lives as long as one connection that the coordinator
 * keeps open: however the coordinator ends, the host removes it. */
#ifndef RUNNER_REMOTE_SESSION_H
#define RUNNER_REMOTE_SESSION_H

#include "runner/remote/wire.h"

/* Makes the directory, sends SESSION (the host's cores; NAME), and removes it when the wire or
 * this process is ended. Also removes those of sessions that were killed outright. */
void session_hold(struct wire *wire);
/* Runs `work` in a child process, in a new directory of the session's. Ends the child if the wire
 * closes, and removes the directory however it ends. Returns the child's exit status. */
int session_run(const char *name, void (*work)(struct wire *wire), struct wire *wire);

#endif
