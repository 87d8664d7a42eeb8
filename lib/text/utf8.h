/* Strict UTF-8: surrogates, overlong forms and cut sequences are invalid, byte by byte. */
#ifndef LIB_TEXT_UTF8_H
#define LIB_TEXT_UTF8_H

#include "lib/base/bytes.h"

enum {
    UTF8_INVALID = -1,
    UTF8_MAX_BYTES = 4,
};

int32_t spillgram_utf8_next_beyond_ascii(const char **at, const char *end);

/* Returns the character at `*at`, which is before `end`, or UTF8_INVALID, and moves past it. */
static inline int32_t utf8_next(const char **at, const char *end)
{
    uint8_t first = *(const uint8_t *)*at;
    if (LIKELY(first < 0x80)) {
        ++*at;
        return first;
    }
    const char *after = *at; /* a copy, so that the caller's cursor can stay in a register */
    int32_t code = spillgram_utf8_next_beyond_ascii(&after, end);
    *at = after;
    return code;
}

/* Among the characters that start before `until`; the last may reach on to `end`. */
size_t spillgram_utf8_count_invalid(const char *at, const char *until, const char *end);

static inline size_t utf8_count_invalid(struct text text)
{
    return spillgram_utf8_count_invalid(text.bytes, text_end(text), text_end(text));
}

struct text spillgram_utf8_encode(const int32_t *codes, size_t count, char *bytes);

#endif
