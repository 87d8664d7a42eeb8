#include "jobs/stats/dialect.h"

#include "common/memory.h"
#include "common/slice.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MOST_HEADER_LINES = 10,
    /* Rows that begin lower than the header's limit still tell the separator, for --skip-bad. */
    MOST_SEARCHED_LINES = 1000,
    TEXT_SAMPLE_BYTES = 4096,
};

/* In order of preference: a name often holds a comma, and a value may. */
static const char SEPARATORS[] = {';', '\t', ','};

static bool is_comment(struct text line)
{
    return line.length && line.bytes[0] == '#';
}

/* The separator under which the line is a good row, else one under which it is a bad row, or 0. */
static char separator_of(struct text line, struct row *row, bool *is_good)
{
    char found = 0;
    for (size_t i = 0; i < LENGTH_OF(SEPARATORS); i++) {
        if (!row_has_number(line, SEPARATORS[i]))
            continue;
        *is_good = row_parse(line, SEPARATORS[i], row) == FAULT_NONE;
        if (*is_good && SEPARATORS[i] == '\t' && row->name.bytes[row->name.length - 1] == ',')
            return ','; /* the tab only pads the value */
        /* A bad value must not fall apart at its comma into a good row: a;1,234 */
        if (*is_good && (!found || SEPARATORS[i] != ','))
            return SEPARATORS[i];
        if (!found)
            found = SEPARATORS[i];
    }
    *is_good = false;
    return found;
}

/* A title such as "Temperatures, 2024" looks like a row. It is none if, within a header's length,
 * rows with another separator take over for good. Returns that one, or the comma. */
static char separator_after_title(const char *cursor, const char *end, struct row *row)
{
    char taken_over = ',';
    for (size_t lines = 0; cursor < end && lines < 2 * MOST_HEADER_LINES;) {
        struct text line = row_take_line(&cursor, end);
        if (row_is_blank(line, ',') || is_comment(line))
            continue;
        bool is_good;
        char separator = separator_of(line, row, &is_good);
        if (taken_over != ',' && separator == ',')
            return ',';
        if (taken_over == ',' && is_good && lines < MOST_HEADER_LINES)
            taken_over = separator;
        lines++;
    }
    return taken_over;
}

/* The first row decides. But prose has commas before numbers too ("Made on May 3, 2024 at noon"),
 * so a comment or a bad row with a comma decides only if no better line follows. */
static char detect_separator(struct text file)
{
    const char *cursor = file.bytes, *end = cursor + file.length;
    struct row *row = allocate(1, sizeof *row);
    char likeliest = 0;
    for (size_t searched = 0; cursor < end && searched < MOST_SEARCHED_LINES;) {
        struct text line = row_take_line(&cursor, end);
        bool is_good;
        char separator = separator_of(line, row, &is_good);
        bool decides = separator && !is_comment(line) && (is_good || separator != ',');
        if (decides || !likeliest)
            likeliest = separator;
        if (decides && separator == ',')
            likeliest = separator_after_title(cursor, end, row);
        if (decides)
            break;
        searched += separator || (line.length && !is_comment(line));
    }
    free(row);
    if (!likeliest)
        return SEPARATORS[0];
    return likeliest;
}

/* The whole lines among the first FILE_HEAD_BYTES. */
static struct text head_of(struct text file)
{
    if (file.length <= FILE_HEAD_BYTES)
        return file;
    size_t length = FILE_HEAD_BYTES - 1;
    while (length && file.bytes[length - 1] != '\n' &&
           (file.bytes[length - 1] != '\r' || file.bytes[length] == '\n'))
        length--;
    return (struct text){file.bytes, length};
}

struct dialect dialect_detect(struct text file, char separator)
{
    struct text head = head_of(file);
    if (!separator)
        separator = detect_separator(head);
    struct dialect dialect = {.separator = separator, .line_end = '\n'};
    const char *cursor = head.bytes, *end = cursor + head.length;
    size_t header_lines = 0, first_text_offset = file.length;
    while (cursor < end) {
        dialect.body_offset = (size_t)(cursor - file.bytes);
        struct text line = row_take_line(&cursor, end);
        if (row_is_blank(line, separator))
            continue;
        dialect.line_end = cursor[-1] == '\r' ? '\r' : '\n';
        dialect.has_crlf = cursor == line.bytes + line.length + 2;
        if (row_has_number(line, separator))
            return dialect;
        if (!is_comment(line) && ++header_lines > MOST_HEADER_LINES) {
            dialect.fault = FAULT_LONG_HEADER;
            return dialect;
        }
        first_text_offset = min_u64(first_text_offset, dialect.body_offset);
        dialect.skipped_lines++;
        dialect.last_skipped = line;
    }
    if (head.length < file.length) {
        dialect.body_offset = head.length;
        return dialect;
    }
    return (struct dialect){.separator = separator,
                            .line_end = '\n',
                            .body_offset = first_text_offset,
                            .fault = dialect.skipped_lines ? FAULT_NO_ROW_AT_ALL : FAULT_NONE};
}

void dialect_require_text(struct text file, const char *name)
{
    if (file.length >= 2 &&
        (memcmp(file.bytes, "\xff\xfe", 2) == 0 || memcmp(file.bytes, "\xfe\xff", 2) == 0))
        fail("%s is not UTF-8: it starts with a UTF-16 byte order mark; add --encoding UTF-16",
             name);
    size_t sampled = min_u64(file.length, TEXT_SAMPLE_BYTES), zeros = 0;
    for (size_t i = 0; i < sampled; i++)
        zeros += !file.bytes[i];
    if (zeros * 10 > sampled)
        fail("%s is not UTF-8 text: it is full of NUL bytes, as UTF-16 is; name its encoding, as "
             "in --encoding UTF-16LE",
             name);
}

char dialect_parse_delimiter(const char *argument)
{
    if (strcmp(argument, "tab") == 0 || strcmp(argument, "\\t") == 0)
        return '\t';
    unsigned char byte = (unsigned char)argument[0];
    if (!byte || argument[1] || byte >= 0x7f || isalnum(byte) || strchr("\"+-.\r\n", byte))
        fail_usage("--delimiter takes 'tab' or one ASCII character that is no letter, digit, sign, "
                   "point or quote, not '%s'",
                   argument);
    return argument[0];
}
