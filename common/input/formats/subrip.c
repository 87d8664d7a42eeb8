/* SubRip subtitles. A cue is a number, a line of times, lines of text, and an empty line. Files in
 * the wild also lack the number or the empty line, or have more empty lines. */
#include "common/input/formats/format.h"

#include <ctype.h>

static bool is_number(struct text line)
{
    return line_number(line) != UINT64_MAX;
}

/* 00:00:01,000 --> 00:00:03,000 */
static bool is_times(struct text line)
{
    size_t length = 0;
    while (length < line.length && line.bytes[length] &&
           strchr("0123456789:,. ", line.bytes[length]))
        length++;
    return memchr(line.bytes, ':', length) &&
           text_starts_with(text_between(line.bytes + length, text_end(line)), "-->");
}

static struct text take_line(struct text *lines, char newline)
{
    return line_trimmed(lines_take(lines, newline));
}

static struct text take_filled_line(struct text *lines, char newline)
{
    struct text line;
    while ((line = take_line(lines, newline)).length == 0 && lines->length > 0)
        continue;
    return line;
}

/* Takes the number, if there is one, and the line that should hold the times. */
static bool take_heading(struct text *lines, char newline)
{
    struct text line = take_filled_line(lines, newline);
    return is_times(is_number(line) ? take_line(lines, newline) : line);
}

bool subrip_is_evident(struct text head, char newline)
{
    struct text lines = head;
    return is_number(take_filled_line(&lines, newline)) && take_heading(&head, newline);
}

/* A cue ends before the next heading, or before whatever follows its text and an empty line. */
static size_t measure(const struct input_layout *layout, struct text bytes, bool are_last)
{
    const char newline = layout->newline;
    struct text rest = bytes;
    bool has_text = !take_heading(&rest, newline);
    if (has_text) {
        rest = bytes;
        take_filled_line(&rest, newline);
    }
    for (bool follows_gap = false; rest.length > 0;) {
        struct text from_line = rest, line = take_line(&rest, newline);
        if (line.length == 0) {
            follows_gap = true;
            continue;
        }
        struct text ahead = from_line;
        bool is_heading = take_heading(&ahead, newline);
        if (ahead.length == 0 && !are_last)
            return 0;
        if (is_heading || (follows_gap && (has_text || is_number(line))))
            return bytes.length - from_line.length;
        has_text = true;
        follows_gap = false;
    }
    return are_last ? bytes.length : 0;
}

/* The length of the tag at the line's start, such as <i>, </font> or {\an8}; or 0. */
static size_t tag_length(struct text line)
{
    const size_t longest = 256;
    if (line.length < 3 || (*line.bytes != '<' && *line.bytes != '{'))
        return 0;
    bool is_html = *line.bytes == '<';
    bool opens = is_html ? isalpha((uint8_t)line.bytes[line.bytes[1] == '/' ? 2 : 1])
                         : line.bytes[1] == '\\' || line.bytes[2] == ':' || line.bytes[2] == '}' ||
                               line.bytes[1] == '/';
    const char *close =
        opens ? memchr(line.bytes, is_html ? '>' : '}', min_u64(line.length, longest)) : NULL;
    return close ? (size_t)(close + 1 - line.bytes) : 0;
}

static struct text copy_without_tags(struct text line, char *to)
{
    size_t length = 0;
    while (line.length > 0) {
        size_t tag = tag_length(line);
        if (!tag)
            to[length++] = *line.bytes;
        line = text_between(line.bytes + (tag ? tag : 1), text_end(line));
    }
    return line_trimmed((struct text){to, length});
}

static size_t dash_length(struct text line)
{
    static const char *const dashes[] = {"-", "‐", "–", "—", "―"};
    for (size_t i = 0; i < LENGTH_OF(dashes); i++)
        if (text_starts_with(line, dashes[i]))
            return strlen(dashes[i]);
    return 0;
}

static struct extraction extract(const struct input_layout *layout, struct text record, char *text)
{
    if (line_trimmed(record).length == 0)
        return (struct extraction){.kind = RECORD_OTHER};
    if (!take_heading(&record, layout->newline))
        return malformed("it has no line of times, such as 00:00:01,000 --> 00:00:03,000");
    size_t length = 0;
    while (record.length > 0) {
        struct text line =
            copy_without_tags(take_line(&record, layout->newline), text + length + 1);
        size_t dash = dash_length(line);
        line = line_trimmed(text_between(line.bytes + dash, text_end(line)));
        if (line.length > 0 && length > 0)
            text[length++] = dash ? '\n' : ' ';
        memmove(text + length, line.bytes, line.length);
        length += line.length;
    }
    return (struct extraction){.kind = RECORD_TEXT, .length = length};
}

const struct format subrip_format = {"srt", "SubRip", measure, extract};
