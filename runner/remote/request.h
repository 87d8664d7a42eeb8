/* What the coordinator sends for one task, in frames (wire.h):
 *
 *   for each input    FILE (size, key; its path), DATA..., END
 *   for each output   OUTPUT (its path)
 *   last              RUN (the command's words, each ended by a NUL)
 *
 * An input keeps its size and offsets, and what is not sent of it is a hole. A file that several
 * tasks read has a key, which the host answers with CACHED (whether it has the file); if it has, no
 * DATA and no END follow. */
#ifndef RUNNER_REMOTE_REQUEST_H
#define RUNNER_REMOTE_REQUEST_H

#include "common/job/records.h"
#include "runner/execute/task_record.h"
#include "runner/remote/wire.h"

void request_send(struct wire *wire, const struct task_record *record);

struct request {
    struct text command;   /* in the wire's buffer */
    struct buffer outputs; /* paths, each ended by a NUL */
};

/* Writes the inputs below the current directory. Keyed ones are also linked into its parent, where
 * the session's other tasks find them. */
struct request request_receive(struct wire *wire);

#endif
