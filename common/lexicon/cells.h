/* Cuts the lines of word lists and affix files. */
#ifndef COMMON_LEXICON_CELLS_H
#define COMMON_LEXICON_CELLS_H

#include "lib/base/bytes.h"

static inline bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* Takes the text before the first of `separators` off `line`, and that separator too. */
static inline struct text take_until(struct text *line, const char *separators)
{
    struct text taken = {line->bytes, 0};
    while (taken.length < line->length && !is_one_of(line->bytes[taken.length], separators))
        taken.length++;
    *line = text_between(text_end(taken) + (taken.length < line->length), text_end(*line));
    return taken;
}

static inline struct text without_blanks(struct text text)
{
    while (text.length && is_one_of(text.bytes[0], " \t"))
        text = text_between(text.bytes + 1, text_end(text));
    while (text.length && is_one_of(text.bytes[text.length - 1], " \t"))
        text.length--;
    return text;
}

static inline struct text take_field(struct text *line)
{
    *line = without_blanks(*line);
    return take_until(line, " \t");
}

static inline bool consists_of(struct text text, const char *bytes)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_one_of(text.bytes[i], bytes))
            return false;
    return text.length > 0;
}

static inline bool is_whole_number(struct text text)
{
    return consists_of(text, "0123456789");
}

#endif
