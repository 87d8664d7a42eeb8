/* How a file writes its rows, and where they begin. It follows from the file's first MiB alone, so
 * the tasks that share a file all find the same. */
#ifndef JOBS_STATS_DIALECT_H
#define JOBS_STATS_DIALECT_H

#include "jobs/stats/row.h"

/* The user's flags. Zeroed, they leave everything to the file. */
struct dialect_flags {
    char separator, decimal_mark;
    bool has_header;
    const char *name_column, *value_column;
};

/* How much the first row looks like a header all the same. */
enum header_doubt {
    NO_DOUBT,
    SOME_DOUBT,   /* a whole number above fractions */
    STRONG_DOUBT, /* a year */
};

struct dialect {
    struct row_format format;
    char line_end; /* the last byte of the first row's line; other lines may end otherwise */
    bool has_crlf;
    /* Rows hold line breaks. A slice may then start inside a row, so the first reads all the file.
     */
    bool has_multiline_rows;
    size_t body_offset;     /* every line from here on must be a row, or blank, or one from above */
    uint64_t skipped_lines; /* comments, title and header above the body */
    struct text last_skipped, first_row;
    struct text header;         /* empty if there is none */
    struct text preamble;       /* all that is above the body */
    bool header_passes_for_row; /* and yet is not counted where it comes again */
    enum header_doubt doubt;
    enum fault fault; /* why the body begins with no row, if it does */
    char *refusal;    /* why the whole file cannot be read, or NULL; the caller frees it */
};

struct dialect dialect_detect(struct text file, const struct dialect_flags *flags);
/* Whether the line stands above the body too, as in files that were joined with cat. */
bool dialect_repeats_preamble(const struct dialect *dialect, struct text line);
/* Exits with a pointer to --encoding if the file is UTF-16, UTF-32 or binary. */
void dialect_require_text(struct text file, const char *name);

#endif
