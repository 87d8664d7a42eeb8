/* How a file writes its rows, and where they begin. It follows from the file's first MiB alone, so
 * the tasks that share a file all find the same. */
#ifndef STATS_DIALECT_H
#define STATS_DIALECT_H

#include "jobs/stats/row.h"

struct dialect {
    char separator;
    char line_end; /* the last byte of the first row's line; other lines may end otherwise */
    bool has_crlf;
    size_t body_offset;     /* every line from here on must be a row, or blank */
    uint64_t skipped_lines; /* comments, title and header above the body */
    struct text last_skipped;
    enum fault fault; /* why the body begins with no row, if it does */
};

/* A `separator` of 0 is taken from the first row. */
struct dialect dialect_detect(struct text file, char separator);
/* Exits with a pointer to --encoding if the file is UTF-16, UTF-32 or binary. */
void dialect_require_text(struct text file, const char *name);
/* The separator that a --delimiter names, or exits with a usage error. */
char dialect_parse_delimiter(const char *argument);

#endif
