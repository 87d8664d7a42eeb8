/* Finds the separator and the width of a table from its first lines. */
#ifndef JOBS_STATS_SEPARATOR_H
#define JOBS_STATS_SEPARATOR_H

#include "jobs/stats/row.h"

enum {
    MOST_HEADER_LINES = 10
};

/* The number of fields that most lines have. */
struct table_width {
    size_t all, used; /* as in struct field_count; both 2 where no number has the majority */
    size_t lines;     /* that have it */
};

struct table_width table_width_of(struct text head, char separator);
char separator_detect(struct text head, bool has_chosen_columns);
/* Takes the line "sep=;", by which spreadsheets name it, from the start. Returns 0 without one. */
char separator_take_declaration(struct text *head);
/* Whether every line with a comma could as well be a name, another separator and a number with a
 * decimal comma, as in "A|1,5". Returns that separator, or 0. */
char separator_before_decimal_commas(struct text head);
/* The separator that a --delimiter names, or exits with a usage error. */
char separator_parse(const char *argument);

/* Whether a digit of any script comes before any letter, as in (3.5), $3.5 and <0.1, or the field
 * is what programs write for a missing number. */
bool field_starts_like_number(struct text field);
/* Whether a field after the first does so. */
bool line_has_number(struct text line, char separator);

#endif
