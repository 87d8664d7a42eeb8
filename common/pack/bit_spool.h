/* A growing string of bits, each byte's lowest first: one section of a pack while it is written.
 * Zeroed, it is empty and stays in memory. */
#ifndef COMMON_PACK_BIT_SPOOL_H
#define COMMON_PACK_BIT_SPOOL_H

#include "common/buffer.h"
#include "common/output_file.h"

struct bit_spool {
    uint64_t bits;
    struct buffer held; /* the latest whole words */
    uint64_t last_word; /* the bits after them */
    /* Unless it is 0, `held` is emptied at this size: into the file, or with no path into nothing.
     */
    size_t limit_bytes;
    char *path;
    struct output_file *file;
};

void bit_spool_put_word(struct bit_spool *spool, uint64_t word);

/* The value must fit the width, which is at most 64. */
ALWAYS_INLINE void bit_spool_put(struct bit_spool *spool, uint64_t value, unsigned width)
{
    unsigned used = spool->bits % 64;
    spool->last_word |= value << used;
    spool->bits += width;
    if (used + width >= 64) {
        bit_spool_put_word(spool, spool->last_word);
        spool->last_word = used ? value >> (64 - used) : 0;
    }
}

/* That many zeros, then a one. */
ALWAYS_INLINE void bit_spool_put_unary(struct bit_spool *spool, uint64_t zeros)
{
    for (; zeros >= 64; zeros -= 64)
        bit_spool_put(spool, 0, 64);
    bit_spool_put(spool, UINT64_C(1) << zeros, (unsigned)zeros + 1);
}

void bit_spool_put_bytes(struct bit_spool *spool, const void *bytes, size_t length);
/* Appends a spool that is all in memory, and empties that one. */
void bit_spool_take(struct bit_spool *spool, struct bit_spool *from);

static inline uint64_t bit_spool_bytes(const struct bit_spool *spool)
{
    return (spool->bits + 7) / 8;
}

/* Hands over all its bytes, piece by piece. */
void bit_spool_replay(const struct bit_spool *spool, void (*put)(void *user, struct text piece),
                      void *user);
void bit_spool_free(struct bit_spool *spool);

#endif
