/* What a task found out, for report.json: one JSON object on its stdout. The runner keeps it in
 * the task's marker. It shows the strings in "warnings" and "notes" to the user, adds up the
 * numbers in "totals" over all tasks, keeps the best of their "samples", and copies any other key
 * to the top of the report. */
#ifndef COMMON_TASK_REPORT_H
#define COMMON_TASK_REPORT_H

#include "common/fail.h"

#include <jansson.h>
#include <stdint.h>

#define OUTPUT_CONTENTS_KEY "output_contents"

enum {
    REPORT_SAMPLE_COUNT = 12
};

void task_report_add_total(const char *name, uint64_t amount);
void task_report_add_warning(const char *format, ...) PRINTF_LIKE(1);
/* Spares the runner reading an output whose content (common/job/content_hash.h) is known. */
void task_report_output_content(const char *path, uint64_t size_bytes, uint64_t hash);
/* Takes over the reference to `value`. */
void task_report_set(const char *name, json_t *value);
/* Prints what was collected, if anything. */
void task_report_print(void);

/* A JSON string for any bytes, such as a file name: invalid UTF-8 becomes U+FFFD. */
json_t *json_string_lossy(const char *bytes, size_t length);

#endif
