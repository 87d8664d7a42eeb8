/* What a task found out, for report.json: one JSON object on its stdout. The runner keeps it in
 * the task's marker. It shows the strings in "warnings" and "notes" to the user, adds up the
 * numbers in "totals" over all tasks, and copies any other key to the top of the report. */
#ifndef COMMON_FACTS_H
#define COMMON_FACTS_H

#include "common/fail.h"

#include <jansson.h>
#include <stdint.h>

void facts_add_total(const char *name, uint64_t amount);
void facts_add_warning(const char *format, ...) PRINTF_LIKE(1);
/* Takes over the reference to `value`. */
void facts_set(const char *name, json_t *value);
/* Prints what was collected, if anything. */
void facts_print(void);

/* A JSON string for any bytes, such as a file name: invalid UTF-8 becomes U+FFFD. */
json_t *json_string_lossy(const char *bytes, size_t length);

#endif
