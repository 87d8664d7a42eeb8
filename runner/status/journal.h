/* What the runner's programs note during one invocation, for the report: a JSON object a line. */
#ifndef RUNNER_STATUS_JOURNAL_H
#define RUNNER_STATUS_JOURNAL_H

#include "common/fail.h"

#include <jansson.h>
#include <stdbool.h>

/* Takes over the reference to `entry`. A note that cannot be written is dropped. */
void journal_add(const char *kind, json_t *entry);
/* Returns the entries of one kind, as a new array. */
json_t *journal_entries(const char *kind);
/* Also shows the warning, unless this invocation has given it already. */
void journal_warning(const char *format, ...) PRINTF_LIKE(1);
/* Shows the warnings among a task's findings, and its notes unless `quiet`. */
void journal_task_messages(const json_t *findings, bool quiet);

#endif
