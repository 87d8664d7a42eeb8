#include "common/input/lines.h"

#include "common/cpu.h"
#include "common/utf8.h"

#include <strings.h>

enum {
    GROUP_BYTES = 224 /* few enough to be counted in one byte, which lets the loop be vectorized */
};

HOT_LOOPS uint64_t lines_count(struct text text, char newline)
{
    uint64_t count = 0;
    const char *at = text.bytes;
    for (; text_end(text) - at >= GROUP_BYTES; at += GROUP_BYTES) {
        uint8_t in_group = 0;
        for (size_t i = 0; i < GROUP_BYTES; i++)
            in_group = (uint8_t)(in_group + (at[i] == newline));
        count += in_group;
    }
    for (; at < text_end(text); at++)
        count += *at == newline;
    return count;
}

static bool is_padding(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n' || byte == '\x1a';
}

struct text line_trimmed(struct text line)
{
    line = utf8_without_bom(line);
    while (line.length > 0 && is_padding(line.bytes[line.length - 1]))
        line.length--;
    while (line.length > 0 && is_padding(*line.bytes))
        line = text_between(line.bytes + 1, text_end(line));
    return line;
}

bool line_is(struct text line, const char *word)
{
    return line.length == strlen(word) && strncasecmp(line.bytes, word, line.length) == 0;
}

uint64_t line_number(struct text line)
{
    const size_t most_digits = 18;
    uint64_t number = line.length > 0 && line.length <= most_digits ? 0 : UINT64_MAX;
    for (size_t i = 0; i < line.length && number != UINT64_MAX; i++) {
        unsigned digit = (uint8_t)line.bytes[i] - (unsigned)'0';
        number = digit <= 9 ? 10 * number + digit : UINT64_MAX;
    }
    return number;
}
