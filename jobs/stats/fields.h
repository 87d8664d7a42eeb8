/* Cuts text into lines, and a line into fields, as CSV does. */
#ifndef JOBS_STATS_FIELDS_H
#define JOBS_STATS_FIELDS_H

#include "lib/base/bytes.h"

/* A line that is being cut. */
struct fields {
    const char *cursor, *end;
    char separator;
};

struct field {
    struct text text; /* without the spaces and quotes around it */
    bool has_doubled_quotes;
};

struct field_count {
    size_t all;  /* 0 if the quotes do not pair up */
    size_t used; /* without the empty ones at the end */
    size_t filled;
};

/* Returns the line at `*cursor`, without a BOM before it, and moves past its LF, CRLF or CR. */
struct text line_next(const char **cursor, const char *end);
/* The same, but in a table of three or more columns it goes on over line breaks in quoted fields.
 */
struct text record_next(const char **cursor, const char *end, char separator);
uint64_t line_total(const char *start, const char *end);
/* The start of a line, with nothing in it that could steer a terminal. The caller frees it. */
char *line_excerpt(struct text line);
struct field_count line_count_fields(struct text line, char separator);
/* Empty if the line has no such field. */
struct text line_field(struct text line, char separator, size_t column);

static inline bool line_is_blank(struct text line, char separator)
{
    struct field_count count = line_count_fields(line, separator);
    return count.all && !count.filled;
}

static inline bool line_is_comment(struct text line)
{
    return line.length && line.bytes[0] == '#';
}

static inline struct fields fields_of(struct text line, char separator)
{
    return (struct fields){line.bytes, line.bytes + line.length, separator};
}

static inline bool is_padding(char byte, char separator)
{
    return (byte == ' ' || byte == '\t') && byte != separator;
}

static inline void fields_skip_padding(struct fields *fields)
{
    while (fields->cursor < fields->end && is_padding(*fields->cursor, fields->separator))
        fields->cursor++;
}

bool fields_take_quoted(struct fields *fields, struct field *field);

/* Leaves the cursor on the separator or at the line's end. False if the quotes do not pair up.
 * `is_last` spares the search where the caller knows that no field follows. */
ALWAYS_INLINE bool fields_take(struct fields *fields, struct field *field, bool is_last)
{
    field->has_doubled_quotes = false;
    fields_skip_padding(fields);
    const char *start = fields->cursor, *stop = is_last ? fields->end : start;
    if (start < fields->end && *start == '"')
        return fields_take_quoted(fields, field);
    while (stop < fields->end && *stop != fields->separator)
        stop++;
    fields->cursor = stop;
    while (stop > start && is_padding(stop[-1], fields->separator))
        stop--;
    field->text = (struct text){start, (size_t)(stop - start)};
    return true;
}

#endif
