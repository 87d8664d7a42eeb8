/* The general parser, which defines what a row is. Every faster path must agree with it. */
#ifndef JOBS_STATS_ROW_H
#define JOBS_STATS_ROW_H

#include "jobs/stats/fields.h"
#include "jobs/stats/number.h"

enum {
    NAME_MAX_BYTES = 64 << 10
};

/* Columns count from 0. */
struct row_format {
    char separator;
    size_t name_column, value_column;
    size_t least_columns, most_columns; /* any number of empty fields may follow */
    struct decimal_mark decimal;
};

struct row {
    struct text name; /* points into the line or into `unquoted` */
    struct number value;
    char unquoted[NAME_MAX_BYTES];
};

static inline struct row_format row_format_of_pairs(char separator)
{
    return (struct row_format){separator, .value_column = 1, .least_columns = 2, .most_columns = 2};
}

enum fault row_parse(struct text line, const struct row_format *format, struct row *row);
/* For a line that is cut already: each text is all that lies between two separators. */
enum fault row_parse_fields(struct text name, struct text value, const struct row_format *format,
                            struct row *row);
/* Reads only the first field, into `row->name`. */
enum fault row_parse_name(struct text line, char separator, struct row *row);
/* Whether the text and any plain number after it would make one line that is a good row. */
bool row_is_label(struct text text, char separator);

#endif
