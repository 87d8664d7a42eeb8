/* WET, the text of Common Crawl. A record is the line "WARC/1.0", lines of "Name: value", an empty
 * line, a body of Content-Length bytes, and two line ends. */
#include "common/input/formats/format.h"

#define SIGNATURE "WARC/"

struct warc_record {
    bool is_conversion;
    bool needs_more; /* bytes, to be whole */
    const char *fault;
    struct text body, rest;
};

static struct text after_blank_lines(struct text text)
{
    while (text.length > 0 && (*text.bytes == '\r' || *text.bytes == '\n' || *text.bytes == '\x1a'))
        text = text_between(text.bytes + 1, text_end(text));
    return text;
}

static struct warc_record read_record(struct text bytes, char newline)
{
    struct warc_record record = {.fault = "it does not start with " SIGNATURE};
    if (!text_starts_with(line_trimmed(lines_take(&bytes, newline)), SIGNATURE))
        return record;
    uint64_t length = UINT64_MAX;
    for (struct text value; (value = line_trimmed(lines_take(&bytes, newline))).length > 0;) {
        if (text_starts_with(value, SIGNATURE))
            return (struct warc_record){.fault = "its header is cut short"};
        struct text name = lines_take(&value, ':');
        if (line_is(name, "WARC-Type:"))
            record.is_conversion = line_is(line_trimmed(value), "conversion");
        else if (line_is(name, "Content-Length:"))
            length = line_number(line_trimmed(value));
    }
    record.needs_more = bytes.length == 0 || (length != UINT64_MAX && length > bytes.length);
    record.fault = length == UINT64_MAX ? "it has no Content-Length"
                                        : "its body is not as long as its Content-Length says";
    if (length > bytes.length)
        return record;
    record.body = (struct text){bytes.bytes, length};
    record.rest = after_blank_lines(text_between(text_end(record.body), text_end(bytes)));
    struct text rest = record.rest, next_line = lines_take(&rest, newline);
    record.needs_more = rest.length == 0;
    if (next_line.length == 0 || text_starts_with(line_trimmed(next_line), SIGNATURE))
        record.fault = NULL;
    return record;
}

/* A malformed record runs to the next line that could start one. */
static size_t measure(const struct input_layout *layout, struct text bytes, bool are_last)
{
    struct warc_record record = read_record(bytes, layout->newline);
    if (record.needs_more && !are_last)
        return 0;
    if (!record.fault)
        return bytes.length - record.rest.length;
    struct text rest = bytes;
    do
        lines_take(&rest, layout->newline);
    while (rest.length > 0 && !text_starts_with(rest, SIGNATURE));
    return rest.length > 0 || are_last ? bytes.length - rest.length : 0;
}

static struct extraction extract(const struct input_layout *layout, struct text raw, char *text)
{
    struct warc_record record = read_record(raw, layout->newline);
    if (record.fault && line_trimmed(raw).length > 0)
        return malformed(record.fault);
    if (record.fault || !record.is_conversion)
        return (struct extraction){.kind = RECORD_OTHER};
    struct text body = line_without_end(record.body);
    memcpy(text, body.bytes, body.length);
    return (struct extraction){.kind = RECORD_TEXT, .length = body.length};
}

const struct format wet_format = {"wet", "WET", measure, extract};
