#include "jobs/stats/preamble.h"

#include "common/input/lines.h"
#include "jobs/stats/separator.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    LEAST_TITLE_LETTERS = 4, /* in a row; fewer may be a unit */
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
};

/* A line above the body, or the body's first. */
struct candidate {
    struct text line, name, value;
    struct text below; /* the rest of the head */
    struct field_count fields;
    bool follows_gap;
};

static size_t longest_word(struct text text)
{
    size_t longest = 0;
    for (size_t i = 0, length = 0; i < text.length; i++) {
        length = isalpha((uint8_t)text.bytes[i]) || text.bytes[i] & 0x80 ? length + 1 : 0;
        longest = max_u64(longest, length);
    }
    return longest;
}

static bool is_whole_number(struct text text)
{
    size_t digits = 0;
    while (digits < text.length && isdigit((uint8_t)text.bytes[digits]))
        digits++;
    return digits && digits == text.length;
}

static bool is_year(struct text text)
{
    if (text.length != 4 || !is_whole_number(text))
        return false;
    long year =
        strtol((char[]){text.bytes[0], text.bytes[1], text.bytes[2], text.bytes[3], 0}, NULL, 10);
    return year >= FIRST_YEAR && year <= LAST_YEAR;
}

/* A name that other lines have too is no column's title. */
static bool name_recurs(const struct candidate *line, const struct row_format *format)
{
    for (const char *cursor = line->below.bytes;
         line->name.length && cursor < text_end(line->below);) {
        struct text other = line_next(&cursor, text_end(line->below));
        if (text_equal(line_field(other, format->separator, format->name_column), line->name) &&
            !text_equal(other, line->line))
            return true;
    }
    return false;
}

static bool has_number(const struct candidate *line, const struct row_format *format)
{
    if (format->most_columns == 2 && format->name_column == 0)
        return line_has_number(line->line, format->separator);
    return line->fields.all >= format->least_columns && field_starts_like_number(line->value);
}

/* Such as 2m_temperature, or the ",0" above a series of pandas. */
static bool is_header_with_digits(const struct candidate *line)
{
    if (!line->name.length)
        return text_equal(line->value, text_of("0"));
    return line->value.length && isdigit((uint8_t)line->value.bytes[0]) && line->fields.used >= 2 &&
           (longest_word(line->value) >= LEAST_TITLE_LETTERS ||
            memchr(line->value.bytes, '_', line->value.length));
}

/* What was taken for the header may have been a title with a comma, or a label and its value. */
static bool may_be_title(struct text header, const struct row_format *format)
{
    struct text label = line_field(header, format->separator, 0);
    return (label.length && label.bytes[label.length - 1] == ':') ||
           (format->separator == ',' && memmem(header.bytes, header.length, ", ", 2));
}

/* Otherwise a second row of headers cannot be told from a row with a word for its value. */
static bool has_usual_heading(const struct candidate *line)
{
    static const char *const headings[] = {
        "name", "station", "city", "place",       "location", "country",    "key",
        "id",   "value",   "temp", "temperature", "amount",   "measurement"};
    for (size_t i = 0; i < LENGTH_OF(headings); i++)
        if (line_is(line->name, headings[i]) || line_is(line->value, headings[i]))
            return true;
    return false;
}

static bool is_row_under_header(const struct candidate *line, const struct dialect *dialect)
{
    if (has_number(line, &dialect->format))
        return true;
    bool is_rule = !longest_word(line->line),
         holds_units = !line->name.length && longest_word(line->value);
    if (is_rule || holds_units || text_equal(line->line, dialect->header))
        return false;
    bool is_header = longest_word(line->value) && (line->follows_gap || has_usual_heading(line) ||
                                                   may_be_title(dialect->header, &dialect->format));
    bool is_title = line->fields.all == 1 && may_be_title(dialect->header, &dialect->format);
    return !(is_header || is_title) || name_recurs(line, &dialect->format);
}

static bool is_row(const struct candidate *line, const struct dialect *dialect)
{
    const struct row_format *format = &dialect->format;
    if (line_is_comment(line->line))
        return has_number(line, format);
    if (dialect->header.length)
        return is_row_under_header(line, dialect);
    if (has_number(line, format))
        return !is_header_with_digits(line) || name_recurs(line, format);
    if (line->fields.all < format->least_columns)
        return false;
    return (line->fields.filled >= 2 && !line->value.length) || name_recurs(line, format);
}

static enum header_doubt doubt_of(const struct candidate *line, const struct row_format *format)
{
    struct text next = text_of("");
    for (const char *cursor = line->below.bytes; !next.length && cursor < text_end(line->below);)
        next = line_field(line_next(&cursor, text_end(line->below)), format->separator,
                          format->value_column);
    if (!next.length || !is_whole_number(line->value) || name_recurs(line, format))
        return NO_DOUBT;
    if (is_year(line->value))
        return is_year(next) ? SOME_DOUBT : STRONG_DOUBT;
    return is_whole_number(next) ? NO_DOUBT : SOME_DOUBT;
}

/* A header with a fraction is left out: the fast path could not tell it from a row. */
static void set_header(struct dialect *dialect, const struct candidate *line)
{
    dialect->header = line->line;
    dialect->header_passes_for_row =
        is_whole_number(line->value) && !name_recurs(line, &dialect->format);
}

static struct candidate take_candidate(const char **cursor, const char *end,
                                       const struct row_format *format)
{
    struct text line = record_next(cursor, end, format->separator);
    return (struct candidate){line,
                              line_field(line, format->separator, format->name_column),
                              line_field(line, format->separator, format->value_column),
                              {*cursor, (size_t)(end - *cursor)},
                              line_count_fields(line, format->separator),
                              false};
}

/* `header` is where the header is known to start, or NULL. */
static bool find_body(struct dialect *dialect, struct text file, struct text head,
                      const char *header)
{
    size_t header_lines = 0;
    bool follows_gap = false;
    for (const char *cursor = head.bytes; cursor < text_end(head);) {
        dialect->body_offset = (size_t)(cursor - file.bytes);
        struct candidate line = take_candidate(&cursor, text_end(head), &dialect->format);
        line.follows_gap = follows_gap;
        follows_gap = line.fields.all && !line.fields.filled;
        if (follows_gap)
            continue;
        dialect->line_end = cursor[-1] == '\r' ? '\r' : '\n';
        dialect->has_crlf = cursor == text_end(line.line) + 2;
        dialect->first_row = line.line;
        if (!header && is_row(&line, dialect)) {
            dialect->doubt = dialect->header.length ? NO_DOUBT : doubt_of(&line, &dialect->format);
            return true;
        }
        if (!line_is_comment(line.line) && ++header_lines > MOST_HEADER_LINES) {
            dialect->fault = FAULT_LONG_HEADER;
            return true;
        }
        bool looks_like_header = !line_is_comment(line.line) && line.value.length &&
                                 line.fields.all >= dialect->format.least_columns;
        if (header ? line.line.bytes >= header : looks_like_header) {
            set_header(dialect, &line);
            header = NULL;
        }
        dialect->skipped_lines++;
        dialect->last_skipped = line.line;
    }
    return false;
}

/* With --header: the first line that has two fields, so that a title may stand above it. But if
 * that is a row, and the line above could be the header, then it is that one. */
static const char *declared_header(struct text head, const struct row_format *format)
{
    const char *first = NULL;
    for (const char *cursor = head.bytes; cursor < text_end(head);) {
        struct candidate line = take_candidate(&cursor, text_end(head), format);
        first = first || !line.fields.filled ? first : line.line.bytes;
        if (line.value.length && !line_is_comment(line.line))
            return is_year(line.value) || !has_number(&line, format) ? line.line.bytes : first;
    }
    return head.bytes;
}

void preamble_skip(struct dialect *dialect, struct text file, struct text head, bool has_header)
{
    const char *header = dialect->header.length ? dialect->header.bytes : NULL;
    if (!header && has_header)
        header = declared_header(head, &dialect->format);
    if (find_body(dialect, file, head, header))
        return;
    if (header || text_end(head) < text_end(file)) {
        dialect->body_offset = (size_t)(text_end(head) - file.bytes);
        return;
    }
    *dialect = (struct dialect){dialect->format, .line_end = '\n', .header = text_of(""),
                                .fault = FAULT_NO_ROW_AT_ALL};
    const char *cursor = head.bytes;
    do {
        dialect->body_offset = (size_t)(cursor - file.bytes);
        dialect->first_row = line_next(&cursor, text_end(head));
    } while (line_is_blank(dialect->first_row, dialect->format.separator));
}
