/* Lines that end in `newline`: LF, perhaps after a CR, or in a file from an old Mac a lone CR. */
#ifndef COMMON_INPUT_LINES_H
#define COMMON_INPUT_LINES_H

#include "lib/base/bytes.h"

uint64_t lines_count(struct text text, char newline);

/* Takes the first line off the text, with its end if it has one. */
static inline struct text lines_take(struct text *text, char newline)
{
    const char *found = memchr(text->bytes, newline, text->length);
    struct text line = text_between(text->bytes, found ? found + 1 : text_end(*text));
    *text = text_between(text_end(line), text_end(*text));
    return line;
}

static inline struct text line_without_end(struct text line)
{
    line.length -= line.length > 0 && line.bytes[line.length - 1] == '\n';
    line.length -= line.length > 0 && line.bytes[line.length - 1] == '\r';
    return line;
}

/* Without white space at its edges, a BOM before it, or the Ctrl-Z with which DOS ends a file. */
struct text line_trimmed(struct text line);
/* In any letter case. */
bool line_is(struct text line, const char *word);
/* The value of a line of digits alone, or UINT64_MAX. */
uint64_t line_number(struct text line);

#endif
