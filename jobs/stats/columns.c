#include "jobs/stats/columns.h"

#include "common/memory.h"
#include "jobs/stats/separator.h"

#include <stdlib.h>
#include <strings.h>

enum {
    MOST_LISTED_COLUMNS = 100
};

static const size_t ABSENT = SIZE_MAX, REPEATED = SIZE_MAX - 1;

/* ABSENT unless the flag is a number from 1 to the width. So a header may still be a year. */
static size_t column_numbered(const char *flag, size_t width)
{
    size_t number = strspn(flag, "0123456789") == strlen(flag) ? strtoull(flag, NULL, 10) : 0;
    return number >= 1 && number <= width ? number - 1 : ABSENT;
}

static size_t find_name(struct text line, char separator, const char *name,
                        int (*compare)(const char *, const char *, size_t))
{
    size_t found = ABSENT, column = 0;
    struct fields fields = fields_of(line, separator);
    if (line_is_comment(line) && name[0] != '#')
        fields.cursor++;
    for (struct field field; fields_take(&fields, &field, false); fields.cursor++, column++) {
        if (field.text.length == strlen(name) &&
            !compare(field.text.bytes, name, field.text.length))
            found = found == ABSENT ? column : REPEATED;
        if (fields.cursor == fields.end)
            break;
    }
    return found;
}

static size_t column_in(struct text header, const struct row_format *format, const char *flag)
{
    size_t column = column_numbered(flag, format->most_columns);
    if (column == ABSENT)
        column = find_name(header, format->separator, flag, strncmp);
    return column == ABSENT ? find_name(header, format->separator, flag, strncasecmp) : column;
}

/* The first line that has the table's width, and is more than a title. */
static struct text first_table_line(struct text head, const struct row_format *format)
{
    for (const char *cursor = head.bytes; cursor < text_end(head);) {
        struct text line = record_next(&cursor, text_end(head), format->separator);
        struct field_count count = line_count_fields(line, format->separator);
        if (count.all >= format->least_columns && count.filled >= 2)
            return line;
    }
    return text_of("");
}

static char *refuse(char *message, struct text head, const struct row_format *format)
{
    struct text line = first_table_line(head, format);
    for (size_t column = 0; column < min_u64(format->least_columns, MOST_LISTED_COLUMNS);
         column++) {
        char *name = line_excerpt(line_field(line, format->separator, column)), *shorter = message;
        message = format_string("%s%s %zu '%s'", shorter, column ? "," : ". Its columns are",
                                column + 1, name);
        free(shorter);
        free(name);
    }
    return message;
}

/* The first line in which both flags find their column; else one in which either does. */
static struct text find_header(struct text head, const struct row_format *format,
                               const char *const flags[2])
{
    struct text likeliest = text_of("");
    size_t lines = 0;
    for (const char *cursor = head.bytes; cursor < text_end(head) && lines < MOST_HEADER_LINES;) {
        struct text line = record_next(&cursor, text_end(head), format->separator);
        size_t found = 0;
        for (size_t i = 0; i < 2; i++)
            found += !flags[i] || column_in(line, format, flags[i]) != ABSENT;
        if (found == 2 && line_count_fields(line, format->separator).all >= 2)
            return line;
        if (found == 1 && !likeliest.length)
            likeliest = line;
        lines += !line_is_comment(line) && !line_is_blank(line, format->separator);
    }
    return likeliest;
}

char *columns_choose(struct text head, const struct dialect_flags *flags, struct row_format *format,
                     struct text *header)
{
    const char *const given[] = {flags->name_column, flags->value_column};
    struct table_width width = table_width_of(head, format->separator);
    if (!given[0] && !given[1] && width.used <= 2)
        return NULL;
    format->least_columns = max_u64(width.used, 2);
    format->most_columns = width.used > 2 ? width.all : 2;
    if (width.used > 2 && !(given[0] && given[1]))
        return refuse(format_string("the table has %zu columns; choose two with --name-column and "
                                    "--value-column",
                                    width.used),
                      head, format);
    size_t columns[2] = {0, 0};
    for (size_t i = 0; i < 2; i++) {
        if (!given[i])
            continue;
        if (column_numbered(given[i], format->most_columns) == ABSENT)
            *header = find_header(head, format, given);
        columns[i] = column_in(*header, format, given[i]);
        if (columns[i] >= REPEATED)
            return refuse(format_string(columns[i] == ABSENT
                                            ? "the table has no column '%s'"
                                            : "the table has several columns '%s'; give its number",
                                        given[i]),
                          head, format);
    }
    format->name_column = given[0] ? columns[0] : !columns[1];
    format->value_column = given[1] ? columns[1] : !columns[0];
    format->least_columns = max_u64(format->least_columns, max_u64(columns[0], columns[1]) + 1);
    /* R writes no header for its column of row names, so each name is above the wrong column. */
    if (header->length && line_count_fields(*header, format->separator).all < format->least_columns)
        return refuse(format_string("the header has fewer fields than the rows; choose the columns "
                                    "by number"),
                      head, format);
    if (format->name_column == format->value_column)
        return refuse(format_string("--name-column and --value-column are the same"), head, format);
    return NULL;
}

bool column_number_is_other_heading(const struct dialect *dialect, const char *flag)
{
    size_t numbered = flag ? column_numbered(flag, dialect->format.most_columns) : ABSENT;
    size_t named = numbered == ABSENT
                       ? ABSENT
                       : find_name(dialect->header, dialect->format.separator, flag, strncmp);
    return named != ABSENT && named != numbered;
}
