#include "jobs/stats/fields.h"

#include "common/memory.h"

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static void skip_prefix(const char **cursor, const char *end, const char *prefix)
{
    size_t length = strlen(prefix);
    if ((size_t)(end - *cursor) >= length && memcmp(*cursor, prefix, length) == 0)
        *cursor += length;
}

struct text line_next(const char **cursor, const char *end)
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

uint64_t line_total(const char *start, const char *end)
{
    uint64_t lines = 0;
    for (; start < end; lines++)
        line_next(&start, end);
    return lines;
}

char *line_excerpt(struct text line)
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

bool fields_take_quoted(struct fields *fields, struct field *field)
{
    const char *start = ++fields->cursor, *quote;
    for (;;) {
        quote = memchr(fields->cursor, '"', (size_t)(fields->end - fields->cursor));
        if (!quote) {
            fields->cursor = start;
            return false;
        }
        fields->cursor = quote + 1;
        if (fields->cursor == fields->end || *fields->cursor != '"')
            break;
        field->has_doubled_quotes = true;
        fields->cursor++;
    }
    field->text = (struct text){start, (size_t)(quote - start)};
    fields_skip_padding(fields);
    return fields->cursor == fields->end || *fields->cursor == fields->separator;
}

struct field_count line_count_fields(struct text line, char separator)
{
    struct field_count count = {0};
    struct field field;
    for (struct fields fields = fields_of(line, separator);; fields.cursor++) {
        if (!fields_take(&fields, &field, false))
            return (struct field_count){0};
        count.all++;
        count.filled += field.text.length > 0;
        count.used = field.text.length ? count.all : count.used;
        if (fields.cursor == fields.end)
            return count;
    }
}

struct text line_field(struct text line, char separator, size_t column)
{
    struct field field;
    for (struct fields fields = fields_of(line, separator); fields_take(&fields, &field, false);
         fields.cursor++) {
        if (column-- == 0)
            return field.text;
        if (fields.cursor == fields.end)
            break;
    }
    return text_of("");
}

static bool is_line_end(const char *at, const char *end)
{
    return at == end || *at == '\n' || *at == '\r';
}

/* Where a record of three or more fields ends, or NULL. */
static const char *find_record_end(struct fields fields)
{
    for (size_t count = 1;; count++, fields.cursor++) {
        struct field field;
        fields_skip_padding(&fields);
        const char *start = fields.cursor;
        if (start < fields.end && *start == '"' && !fields_take_quoted(&fields, &field) &&
            (fields.cursor == start + 1 || !is_line_end(fields.cursor, fields.end)))
            return NULL;
        while (!is_line_end(fields.cursor, fields.end) && *fields.cursor != fields.separator)
            fields.cursor++;
        if (is_line_end(fields.cursor, fields.end))
            return count >= 3 ? fields.cursor : NULL;
    }
}

struct text record_next(const char **cursor, const char *end, char separator)
{
    struct text line = line_next(cursor, end);
    if (!memchr(line.bytes, '"', line.length))
        return line;
    const char *stop = find_record_end((struct fields){line.bytes, end, separator});
    if (!stop || stop <= text_end(line))
        return line;
    *cursor = stop;
    line_next(cursor, end);
    return text_between(line.bytes, stop);
}
