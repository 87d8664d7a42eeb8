/* DIR/.spillgram/status: one JSON object that says how the latest run in DIR is doing. It is for
 * people and for cron; nothing is resumed from it, so a failure to write it is passed over. */
#ifndef RUNNER_STATUS_STATUS_H
#define RUNNER_STATUS_STATUS_H

#include "common/fail.h"

#include <jansson.h>
#include <stdint.h>

/* One of these two comes before the calls below. */
void status_begin(const char *out_directory, const char *job, int pid, uint64_t stall_seconds);
void status_open(const char *out_directory);

/* `progress` is the whole job's, from 0 to 1; `idle_seconds` is the age of the last output. */
void status_report(const char *stage, double progress, double idle_seconds);
/* Notes that work got done. Cheap to call often. */
void status_heartbeat(void);
/* `state` is "done", "failed" or "stalled". Only the first end of a run counts. */
void status_end(const char *state, const char *message);
/* Records the end, shows the message, and exits. */
_Noreturn void status_fail(const char *state, const char *format, ...) PRINTF_LIKE(2);

/* What `spillgram status` shows, allowing for a run that died or hangs; NULL if there was none. */
json_t *status_inspect(const char *out_directory);

#endif
