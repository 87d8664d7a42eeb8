/* Strict UTF-8: surrogates, overlong forms and cut sequences are invalid, byte by byte. */
#ifndef COMMON_UTF8_H
#define COMMON_UTF8_H

#include "lib/base/bytes.h"

enum {
    UTF8_INVALID = -1,
    UTF8_MAX_BYTES = 4,
};

/* Returns the character at `*at`, which is before `end`, or UTF8_INVALID, and moves past it. */
int32_t utf8_next_beyond_ascii(const char **at, const char *end);

static inline int32_t utf8_next(const char **at, const char *end)
{
    uint8_t first = *(const uint8_t *)*at;
    if (LIKELY(first < 0x80)) {
        ++*at;
        return first;
    }
    const char *after = *at; /* a copy, so that the caller's cursor can stay in a register */
    int32_t code = utf8_next_beyond_ascii(&after, end);
    *at = after;
    return code;
}

size_t utf8_count_invalid(struct text text);
struct text utf8_without_bom(struct text text);
/* As much of the start of valid text as a one-line message can quote. */
struct text utf8_quotable_start(struct text text);
/* Why a file that begins with this text is plainly not UTF-8, or NULL if it may be. */
const char *utf8_objection(struct text file_start);

#endif
