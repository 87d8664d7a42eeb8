/* What a host sends once a task's program has ended, in frames (wire.h):
 *
 *   RESULT (status, CPU microseconds, peak memory; the program's stdout, a NUL, its stderr)
 *   with status 0, for each output in the request's order: FILE (size), DATA...
 *
 * A reply names no path, so it can write nothing but the task's outputs. */
#ifndef RUNNER_REMOTE_REPLY_H
#define RUNNER_REMOTE_REPLY_H

#include "common/options.h"
#include "runner/execute/program.h"
#include "runner/remote/wire.h"

void reply_send(struct wire *wire, const struct program_result *result, struct string_list outputs);
/* An output gets its name only if all of it came, intact. The result is the caller's to free, and
 * means nothing after a fault. */
struct program_result reply_receive(struct wire *wire, struct string_list outputs);

#endif
