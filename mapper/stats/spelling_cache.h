/* The table of the fast path. A spelling is all that a row has before its value: the name, any
 * quotes or spaces around it, and the separator. Only spellings that the general parser has
 * accepted get in, so a row whose spelling is found here needs no other check of its name.
 *
 * A spelling lies in its home slot, which a quick hash of its last bytes picks (batch.h), unless
 * another came first; then it is found by probing from a hash of all its bytes. The table is kept
 * mostly vacant, so nearly all are at home, and only the slots in use occupy the CPU's caches. */
#ifndef STATS_SPELLING_CACHE_H
#define STATS_SPELLING_CACHE_H

#include "mapper/stats/row.h"
#include "mapper/stats/tally_table.h"

enum {
    SPELLING_HEAD_BYTES = 32,
    SPELLING_CACHE_LEAST_BYTES = 64 << 10,
};

/* One cache line. Values are in tenths. */
struct spelling {
    /* The spelling and then zeros, if it fits and has only the one separator; else all zeros. So a
     * row that agrees with the head up to a separator has exactly this spelling. */
    char head[SPELLING_HEAD_BYTES];
    int64_t sum;
    uint64_t count;
    int32_t min, max;
    uint32_t length; /* 0 in a vacant slot */
    uint32_t text_offset;
};

struct spelling_cache {
    /* Slot 0 holds no spelling, and soaks up the values of rows that must not count yet. */
    struct spelling *slots;
    unsigned slot_bits, most_slot_bits;
    uint32_t *used_slots;
    size_t count;
    char *texts;
    size_t text_bytes;
    char separator;
    struct tally_table *names; /* borrowed */
};

struct spelling_cache spelling_cache_create(struct tally_table *names, size_t budget_bytes);
/* Both add what the cache holds to the tally table. */
void spelling_cache_reset(struct spelling_cache *cache, char separator);
void spelling_cache_finish(struct spelling_cache *cache);
/* Call between batches: it may move every home, and keeps the sums from overflowing. */
void spelling_cache_adapt(struct spelling_cache *cache);

/* Adds the value and returns true, unless the spelling is not one of a good row or the cache is
 * full. Then the row is for the general parser. */
bool spelling_cache_add(struct spelling_cache *cache, struct text spelling, uint32_t home,
                        int32_t tenths);

ALWAYS_INLINE void spelling_add(struct spelling *spelling, int32_t tenths)
{
    /* New extremes soon become rare, and a branch not taken is cheaper than a store. */
    if (UNLIKELY(tenths < spelling->min))
        spelling->min = tenths;
    if (UNLIKELY(tenths > spelling->max))
        spelling->max = tenths;
    spelling->sum += tenths;
    spelling->count++;
}

#endif
