/* The one error path: a line on stderr that names the file, the cause and the remedy, then exit. */
#ifndef COMMON_FAIL_H
#define COMMON_FAIL_H

#include <stddef.h>

enum {
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_DAMAGED = 3, /* a file of ours is corrupt: the runner rebuilds it and tries again */
    STATUS_NEEDS_MEMORY = 4,
};

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1);
/* Adds ": " and the text of errno. */
_Noreturn void fail_errno(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void fail_damaged(const char *path, const char *cause);
/* For a task whose --memory is too small. The runner starts it again with at least `needed_bytes`
 * (0 if unknown: twice as much) and fewer tasks beside it. Only if the job's whole --memory is too
 * small does the user see the message, which should name what needs the room. */
_Noreturn void fail_needs_memory(size_t needed_bytes, const char *format, ...) PRINTF_LIKE(2);
void warning(const char *format, ...) PRINTF_LIKE(1);

/* Flushes stdout, and fails if anything written to it was lost. */
void finish_stdout(void);

#endif
