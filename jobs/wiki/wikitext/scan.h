/* Finds the next byte that may be markup, 32 bytes at a step where the CPU can. */
#ifndef JOBS_WIKI_WIKITEXT_SCAN_H
#define JOBS_WIKI_WIKITEXT_SCAN_H

#include "common/buffer.h"

/* Define one as a static variable with its first two fields; the rest is filled on first use. */
struct stop_set {
    const char *members; /* with at most eight different high nibbles */
    bool double_spaces;  /* also stop at a space that another follows */
    const char *(*find)(const struct stop_set *set, const char *from, const char *end);
    const char *(*copy)(const struct stop_set *set, const char *from, const char *end, char *to);
    uint8_t by_low_nibble[16], by_high_nibble[16];
    bool holds[256];
};

void stop_set_prepare(struct stop_set *set);
/* The twin that defines the answer of scan_to_stop(). */
const char *scan_to_stop_plain(const struct stop_set *set, const char *from, const char *end);

/* Returns the first stop in [from, end), or `end`. The byte at `end` must be readable. */
static inline const char *scan_to_stop(struct stop_set *set, const char *from, const char *end)
{
    if (UNLIKELY(!set->find))
        stop_set_prepare(set);
    return set->find(set, from, end);
}

/* The same, and copies the bytes before the stop. There must be room for all of [from, end). */
static inline const char *copy_to_stop(struct stop_set *set, const char *from, const char *end,
                                       char *to)
{
    if (UNLIKELY(!set->copy))
        stop_set_prepare(set);
    return set->copy(set, from, end, to);
}

static inline const char *append_to_stop(struct stop_set *set, const char *from, const char *end,
                                         struct buffer *output)
{
    const char *stop = copy_to_stop(set, from, end, buffer_reserve(output, (size_t)(end - from)));
    output->length += (size_t)(stop - from);
    return stop;
}

static inline const char *scan_to_byte(char byte, const char *from, const char *end)
{
    const char *found = memchr(from, byte, (size_t)(end - from));
    return found ? found : end;
}

#endif
