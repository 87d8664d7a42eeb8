/* The general parser, which defines what a row is. Every faster path must agree with it. */
#ifndef STATS_ROW_H
#define STATS_ROW_H

#include "jobs/stats/amount.h"

enum {
    NAME_MAX_BYTES = 64 << 10
};

struct row {
    struct text name; /* points into the line or into `unquoted` */
    amount value;
    char unquoted[NAME_MAX_BYTES];
};

/* Returns the line at `*cursor`, without a BOM before it, and moves past its LF, CRLF or CR. */
struct text row_take_line(const char **cursor, const char *end);
uint64_t row_count_lines(const char *start, const char *end);

bool row_is_blank(struct text line, char separator);
enum fault row_parse(struct text line, char separator, struct row *row);
/* Reads only the first field, into `row->name`. */
enum fault row_parse_name(struct text line, char separator, struct row *row);
/* Whether the text and any plain number after it would make one line that is a good row. */
bool row_is_spelling(struct text text, char separator);
/* Whether a field after the first starts like a number. Such a line is a row, good or bad. */
bool row_has_number(struct text line, char separator);

/* The start of a line, with nothing in it that could steer a terminal. The caller frees both. */
char *row_excerpt(struct text line);
/* The cause, any remedy, and the excerpt. */
char *row_explain(enum fault fault, struct text line, char separator);

#endif
