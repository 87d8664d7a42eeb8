/* What run-task tells the scheduler, as lines on its stdout. Many tasks share one pipe, so each
 * line is short enough to be written in one piece, and starts with the name of the task's record:
 *
 *   RECORD started PID
 *   RECORD progress TICKS DONE TOTAL MEMORY_BYTES
 *   RECORD result HEX      as many as it takes
 *   RECORD ended [WORDS]   without a result, the words say what went wrong
 *
 * On a node, the last line is the back end's, which knows when the task's cores are free again. */
#ifndef RUNNER_EXECUTE_TASK_EVENTS_H
#define RUNNER_EXECUTE_TASK_EVENTS_H

#include "common/buffer.h"
#include "common/job/content_hash.h"
#include "runner/execute/program.h"

struct task_result {
    struct program_result program;
    char *problem; /* NULL, or why its host could not run it: words to follow the host's name */
    double started, ended; /* by the wall clock */
    uint64_t sent_bytes, received_bytes;
    struct content *outputs; /* if the program succeeded */
    size_t output_count;
};

/* Exits if nobody listens any more. */
void task_event_print(const char *record, const char *format, ...) PRINTF_LIKE(2);
void task_result_print(const char *record, const struct task_result *result);
/* Appends the bytes of one `result` line. */
void task_result_collect(struct buffer *collected, const char *hex);
/* Returns false, with nothing to free, unless the lines were all there. */
bool task_result_parse(struct buffer *collected, struct task_result *result);
void task_result_free(struct task_result *result);

#endif
