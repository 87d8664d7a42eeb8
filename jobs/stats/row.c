#include "jobs/stats/row.h"

#include "common/memory.h"
#include "common/utf8.h"

#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

/* A line that is being cut into fields. */
struct fields {
    const char *cursor, *end;
    char separator;
};

struct field {
    struct text text; /* without the spaces and quotes around it */
    bool has_doubled_quotes;
};

static void skip_prefix(const char **cursor, const char *end, const char *prefix)
{
    size_t length = strlen(prefix);
    if ((size_t)(end - *cursor) >= length && memcmp(*cursor, prefix, length) == 0)
        *cursor += length;
}

struct text row_take_line(const char **cursor, const char *end)
{
    /* On any line, because files that were joined with cat have a BOM in the middle. */
    skip_prefix(cursor, end, BYTE_ORDER_MARK);
    const char *start = *cursor, *stop = start;
    while (stop < end && *stop != '\n' && *stop != '\r')
        stop++;
    *cursor = stop;
    skip_prefix(cursor, end, "\r");
    skip_prefix(cursor, end, "\n");
    return (struct text){start, (size_t)(stop - start)};
}

uint64_t row_count_lines(const char *start, const char *end)
{
    uint64_t lines = 0;
    for (; start < end; lines++)
        row_take_line(&start, end);
    return lines;
}

static bool is_space(char byte, char separator)
{
    return (byte == ' ' || byte == '\t') && byte != separator;
}

static void skip_spaces(struct fields *fields)
{
    while (fields->cursor < fields->end && is_space(*fields->cursor, fields->separator))
        fields->cursor++;
}

static bool take_quoted_field(struct fields *fields, struct field *field)
{
    const char *start = ++fields->cursor, *quote;
    for (;;) {
        quote = memchr(fields->cursor, '"', (size_t)(fields->end - fields->cursor));
        if (!quote)
            return false;
        fields->cursor = quote + 1;
        if (fields->cursor == fields->end || *fields->cursor != '"')
            break;
        field->has_doubled_quotes = true;
        fields->cursor++;
    }
    field->text = (struct text){start, (size_t)(quote - start)};
    skip_spaces(fields);
    return fields->cursor == fields->end || *fields->cursor == fields->separator;
}

/* Leaves the cursor on the separator or at the line's end. False if the quotes do not pair up. */
ALWAYS_INLINE bool take_field(struct fields *fields, struct field *field)
{
    field->has_doubled_quotes = false;
    skip_spaces(fields);
    const char *start = fields->cursor, *stop = start;
    if (start < fields->end && *start == '"')
        return take_quoted_field(fields, field);
    while (stop < fields->end && *stop != fields->separator)
        stop++;
    fields->cursor = stop;
    while (stop > start && is_space(stop[-1], fields->separator))
        stop--;
    field->text = (struct text){start, (size_t)(stop - start)};
    return true;
}

static struct fields fields_of(struct text line, char separator)
{
    return (struct fields){line.bytes, line.bytes + line.length, separator};
}

bool row_is_blank(struct text line, char separator)
{
    struct field field;
    for (struct fields fields = fields_of(line, separator);; fields.cursor++) {
        if (!take_field(&fields, &field) || field.text.length)
            return false;
        if (fields.cursor == fields.end)
            return true;
    }
}

static enum fault undouble_quotes(struct text quoted, struct row *row)
{
    row->name = (struct text){row->unquoted, 0};
    for (size_t at = 0; at < quoted.length; at += quoted.bytes[at] == '"' ? 2 : 1) {
        if (row->name.length == NAME_MAX_BYTES)
            return FAULT_LONG_NAME;
        row->unquoted[row->name.length++] = quoted.bytes[at];
    }
    return FAULT_NONE;
}

ALWAYS_INLINE enum fault take_name(struct fields *fields, struct row *row)
{
    struct field name;
    if (!take_field(fields, &name))
        return FAULT_QUOTES;
    if (name.has_doubled_quotes)
        return undouble_quotes(name.text, row);
    row->name = name.text;
    if (!name.text.length)
        return FAULT_NO_NAME;
    return name.text.length > NAME_MAX_BYTES ? FAULT_LONG_NAME : FAULT_NONE;
}

enum fault row_parse_name(struct text line, char separator, struct row *row)
{
    struct fields fields = fields_of(line, separator);
    return take_name(&fields, row);
}

enum fault row_parse(struct text line, char separator, struct row *row)
{
    struct fields fields = fields_of(line, separator);
    struct field value;
    enum fault fault = take_name(&fields, row);
    if (fault)
        return row_is_blank(line, separator) ? FAULT_BLANK : fault;
    if (fields.cursor++ == fields.end)
        return FAULT_NO_SEPARATOR;
    if (!take_field(&fields, &value))
        return FAULT_QUOTES;
    if (fields.cursor != fields.end)
        return FAULT_EXTRA_FIELD;
    return amount_parse(value.text, &row->value);
}

bool row_is_spelling(struct text text, char separator)
{
    const char *cursor = text.bytes;
    struct fields fields = fields_of(text, separator);
    struct row row;
    return row_take_line(&cursor, fields.end).length == text.length &&
           take_name(&fields, &row) == FAULT_NONE && fields.cursor == fields.end - 1;
}

/* What programs write for a missing number. No header has these, so they must not pass for one. */
static bool stands_for_number(const char *start, const char *end)
{
    static const char *const words[] = {"nan", "inf", "infinity", "na", "n/a", "#n/a", "null"};
    while (end > start && (end[-1] == ' ' || end[-1] == '"'))
        end--;
    size_t length = (size_t)(end - start);
    for (size_t i = 0; i < LENGTH_OF(words); i++)
        if (length == strlen(words[i]) && strncasecmp(start, words[i], length) == 0)
            return true;
    return false;
}

/* Whether a digit of any script comes before any letter, as in (3.5), $3.5 and <0.1. */
static bool starts_like_number(const char *cursor, const char *end, char separator)
{
    while (cursor < end && *cursor && *cursor != separator && strchr(" \t\"+-", *cursor))
        cursor++;
    if (stands_for_number(cursor, end))
        return true;
    while (cursor < end && *cursor != separator) {
        int32_t code = utf8_next(&cursor, end);
        if (code == UTF8_INVALID)
            continue;
        utf8proc_category_t category = utf8proc_category(code);
        if (category == UTF8PROC_CATEGORY_ND)
            return true;
        if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO)
            return false;
    }
    return false;
}

bool row_has_number(struct text line, char separator)
{
    struct fields fields = fields_of(line, separator);
    struct field name;
    const char *at = take_field(&fields, &name) ? fields.cursor : line.bytes;
    while ((at = memchr(at, separator, (size_t)(fields.end - at))))
        if (starts_like_number(++at, fields.end, separator))
            return true;
    return false;
}

char *row_excerpt(struct text line)
{
    enum {
        SHOWN_BYTES = 80
    };
    size_t length = min_u64(line.length, SHOWN_BYTES);
    while (length && length < line.length && (line.bytes[length] & 0xc0) == 0x80)
        length--;
    char shown[SHOWN_BYTES];
    for (size_t i = 0; i < length; i++) {
        shown[i] = line.bytes[i];
        if (((unsigned char)shown[i] < ' ' && shown[i] != '\t') || shown[i] == 0x7f)
            shown[i] = '?';
    }
    return format_string("%.*s%s", (int)length, shown, length < line.length ? "..." : "");
}

char *row_explain(enum fault fault, struct text line, char separator)
{
    static const char *const causes[] = {
        [FAULT_NO_SEPARATOR] = "the separator is missing",
        [FAULT_EXTRA_FIELD] = "there are more than two fields (quote a name that holds the "
                              "separator)",
        [FAULT_QUOTES] = "a quoted field is not closed on its line, or text follows it",
        [FAULT_NO_NAME] = "the name is empty",
        [FAULT_LONG_NAME] = "the name is longer than the limit of 65536 bytes",
        [FAULT_NO_VALUE] = "the value is empty",
        [FAULT_NOT_A_NUMBER] = "the value is not a number such as 12 or -0.5, with no unit, "
                               "exponent or thousands mark",
        [FAULT_AMBIGUOUS_COMMA] = "the value is ambiguous, as its comma may mark decimals or "
                                  "thousands (write 1.234 or 1234)",
        [FAULT_TOO_MANY_DIGITS] = "the value is past the limit of 18 digits before the point "
                                  "and 20 after it",
        [FAULT_NO_ROW_AT_ALL] = "the file has text but no row of a name and a number",
        [FAULT_LONG_HEADER] = "no row has come after ten lines of title and header",
    };
    char *excerpt = row_excerpt(line), *explanation;
    if (fault == FAULT_NO_SEPARATOR || fault == FAULT_NO_ROW_AT_ALL || fault == FAULT_LONG_HEADER)
        explanation = format_string("%s (expected name%svalue; --delimiter sets another): '%s'",
                                    causes[fault],
                                    separator == '\t' ? "<tab>" : (char[]){separator, 0}, excerpt);
    else
        explanation = format_string("%s: '%s'", causes[fault], excerpt);
    free(excerpt);
    return explanation;
}
