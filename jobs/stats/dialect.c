#include "jobs/stats/dialect.h"

#include "common/memory.h"
#include "common/slice.h"
#include "jobs/stats/columns.h"
#include "jobs/stats/preamble.h"
#include "jobs/stats/separator.h"

#include <stdlib.h>

enum {
    TEXT_SAMPLE_BYTES = 4096,
    MARK_SAMPLE_BYTES = 64 << 10,
};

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

/* Most files have no comma but as a separator, and then a sample will do. */
static char settle_decimal_mark(struct text body, const struct row_format *format)
{
    bool has_comma = memchr(body.bytes, format->separator == ',' ? '"' : ',', body.length);
    const char *limit =
        body.bytes + (has_comma ? body.length : min_u64(body.length, MARK_SAMPLE_BYTES));
    struct row *row = allocate(1, sizeof *row);
    unsigned evidence = 0;
    for (const char *cursor = body.bytes; cursor < limit;)
        if (row_parse(record_next(&cursor, text_end(body), format->separator), format, row) ==
            FAULT_NONE)
            evidence |= row->value.evidence;
    free(row);
    return number_settle_mark(evidence);
}

static bool has_multiline_rows(struct text head, char separator)
{
    for (const char *cursor = head.bytes; cursor < text_end(head);) {
        struct text record = record_next(&cursor, text_end(head), separator);
        if (line_total(record.bytes, text_end(record)) > 1)
            return true;
    }
    return false;
}

static bool lines_are_blank(struct text text, char separator)
{
    for (const char *cursor = text.bytes; cursor < text_end(text);)
        if (!line_is_blank(line_next(&cursor, text_end(text)), separator))
            return false;
    return true;
}

static char *refuse_split_numbers(struct text head)
{
    char other = separator_before_decimal_commas(head);
    if (!other)
        return NULL;
    return format_string(
        "its commas may be separators, or decimal marks in values that follow a '%c'; "
        "give --delimiter , or --delimiter '%c'",
        other, other);
}

struct dialect dialect_detect(struct text file, const struct dialect_flags *flags)
{
    struct text head = head_of(file);
    char separator = separator_take_declaration(&head);
    if (flags->separator)
        separator = flags->separator;
    bool is_named = separator != 0;
    if (!is_named)
        separator = separator_detect(head, flags->name_column || flags->value_column);
    struct dialect dialect = {row_format_of_pairs(separator), .line_end = '\n',
                              .header = text_of("")};
    if (lines_are_blank(head, separator)) {
        dialect.body_offset = (size_t)(text_end(head) - file.bytes);
        return dialect;
    }
    dialect.refusal = columns_choose(head, flags, &dialect.format, &dialect.header);
    if (!dialect.refusal && !is_named && separator == ',' && dialect.format.most_columns == 2)
        dialect.refusal = refuse_split_numbers(head);
    if (dialect.refusal)
        return dialect;
    dialect.has_multiline_rows =
        dialect.format.most_columns > 2 && has_multiline_rows(head, separator);
    preamble_skip(&dialect, file, head, flags->has_header);
    dialect.preamble = (struct text){file.bytes, dialect.body_offset};
    struct text body = {text_end(dialect.preamble),
                        (size_t)(text_end(head) - text_end(dialect.preamble))};
    dialect.format.decimal =
        flags->decimal_mark
            ? (struct decimal_mark){flags->decimal_mark, true}
            : (struct decimal_mark){settle_decimal_mark(body, &dialect.format), false};
    return dialect;
}

/* A long preamble is not searched, since its length would multiply that of the bad rows. */
bool dialect_repeats_preamble(const struct dialect *dialect, struct text line)
{
    const char *end = text_end(dialect->preamble), *cursor = dialect->preamble.bytes;
    if (dialect->preamble.length > TEXT_SAMPLE_BYTES)
        return text_equal(line, dialect->header);
    while (cursor < end)
        if (text_equal(line_next(&cursor, end), line))
            return true;
    return false;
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
