/* The control bytes by which the cleaner's steps talk to each other, and the small tests on bytes
 * that they share. XML cannot hold these bytes, so no page does. */
#ifndef JOBS_WIKI_WIKITEXT_MARKS_H
#define JOBS_WIKI_WIKITEXT_MARKS_H

#include "lib/base/bytes.h"

enum {
    MARK_GAP = 1,      /* something was removed here, so the punctuation around it needs a look */
    MARK_BREAK = 2,    /* the paragraph ends here */
    MARK_JOIN = 3,     /* nothing, but what stands on its two sides is not one piece of markup */
    MARK_LITERAL = 14, /* plus an index into LITERAL_BYTES: that byte, as text and not as markup */
    MARK_HOLE = 24,    /* plus an octal digit; these follow the gap of a hole (holes.h) */
};

#define LITERAL_BYTES "[]|='_:"
#define LITERAL_MARKS "\16\17\20\21\22\23\24"
#define HOLE_MARKS "\30\31\32\33\34\35\36\37"

static inline char as_literal(char byte)
{
    static const char literals[] = LITERAL_BYTES;
    const char *found = memchr(literals, byte, sizeof literals - 1);
    return (char)(found ? MARK_LITERAL + (found - literals) : byte);
}

static inline bool is_letter(char byte)
{
    return (unsigned)((byte | 0x20) - 'a') < 26;
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_ascii(char byte)
{
    return (unsigned char)byte < 0x80;
}

/* For a short literal, which the compiler turns into comparisons. */
ALWAYS_INLINE bool is_one_of(char byte, const char *bytes)
{
    bool found = false;
#pragma GCC unroll 8
    for (size_t index = 0; index < strlen(bytes); index++)
        found |= byte == bytes[index];
    return found;
}

/* White space within a line. */
static inline bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline bool is_hole(char byte)
{
    return (byte & ~7) == MARK_HOLE;
}

/* Whether a reader would see nothing. */
static inline bool is_blank(char byte)
{
    return is_space(byte) || byte == '\n' || (byte >= MARK_GAP && byte <= MARK_JOIN) ||
           is_hole(byte);
}

static inline struct text trim_blanks(struct text text)
{
    const char *from = text.bytes, *to = text_end(text);
    while (from < to && is_blank(*from))
        from++;
    while (from < to && is_blank(to[-1]))
        to--;
    return text_between(from, to);
}

/* The functions below rely on the NUL that follows every text in the cleaner. */

static inline const char *skip_spaces(const char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

static inline size_t run_length(const char *at)
{
    size_t length = 1;
    while (at[length] == at[0])
        length++;
    return length;
}

static inline bool starts_with(const char *at, const char *prefix)
{
    while (*prefix && *at == *prefix)
        at++, prefix++;
    return !*prefix;
}

#endif
