/* The table of the fast path. A spelling is all that a row has before its value: the name, any
 * quotes or spaces around it, and the separator. Only spellings that the general parser has
 * accepted get in, so a row whose spelling is found here needs no other check of its name.
 *
 * The spellings lie side by side, to take few cache lines and pages, and an index leads to them.
 * A spelling is entered at its home, which a quick hash of its last bytes picks (batch.h). If
 * another came first, it is entered by probing from a hash of all its bytes. The index is kept
 * mostly vacant, so that nearly all are at home. */
#ifndef STATS_SPELLING_CACHE_H
#define STATS_SPELLING_CACHE_H

#include "mapper/stats/row.h"
#include "mapper/stats/tally_table.h"

#include <stdalign.h>

enum {
    SPELLING_CACHE_LEAST_BYTES = 64 << 10,
    SPELLING_HEAD_BYTES = 32,
    TENTHS_BIAS = 10000, /* makes every value of the fast path positive, and its negation too */
    COUNT_SHIFT = 40,
};

/* A tally of tenths that one vector addition and one maximum update. All zeros is the empty one. */
struct quick_tally {
    uint64_t count_and_sum; /* count << COUNT_SHIFT | the sum of TENTHS_BIAS + value */
    uint32_t above;         /* TENTHS_BIAS + max */
    uint32_t below;         /* TENTHS_BIAS - min */
};

/* One cache line. */
struct spelling {
    /* The spelling and then zeros, if it fits and has only the one separator; else all zeros. So a
     * row that agrees with the head up to a separator has exactly this spelling. */
    alignas(64) char head[SPELLING_HEAD_BYTES];
    struct quick_tally tally;
    struct text text;
};

struct spelling_cache {
    /* The first is no spelling, and home 0 always leads to it. It soaks up the values of rows that
     * must not count yet. */
    struct spelling *spellings;
    size_t count, capacity;
    uint32_t *index; /* offsets in bytes from `spellings`; 0 where vacant */
    unsigned index_bits, most_index_bits;
    char *texts;
    size_t text_bytes;
    uint64_t unsettled_rows; /* no quick tally counts more than these */
    char separator;
    struct tally_table *names; /* borrowed */
};

struct spelling_cache spelling_cache_create(struct tally_table *names, size_t budget_bytes);
/* Both add what the cache holds to the tally table. */
void spelling_cache_reset(struct spelling_cache *cache, char separator);
void spelling_cache_finish(struct spelling_cache *cache);
/* Call after each batch. Empties the quick tallies before they overflow, and grows a crowded index,
 * which moves every home. */
void spelling_cache_maintain(struct spelling_cache *cache, size_t batch_rows);

/* Adds the value and returns true, unless the spelling is not one of a good row or the cache is
 * full. Then the row is for the general parser. */
bool spelling_cache_add(struct spelling_cache *cache, struct text text, uint32_t home,
                        int32_t tenths);

static inline struct spelling *spelling_at(struct spelling *spellings, uint32_t offset)
{
    return (struct spelling *)((char *)spellings + offset);
}

#endif
