/* The fast path. It takes a window of the file that fits the first-level cache through passes that
 * are each a loop with no branch on the data and no dependence from one row to the next:
 *
 *   1. find the line ends
 *   2. decode each row from its last 16 bytes: check and convert the value, which gives the
 *      spelling's length, and hash the last eight bytes of the name to its home slot
 *   3. compare each spelling with the head of that slot, and add the value
 *   4. look up the rows that pass 3 set aside: long, new and displaced spellings
 *
 * A usual row is a spelling, then -?[0-9]{1,4}\.[0-9] of at most six bytes, then the file's line
 * end. Every byte of it is checked: the value and line end by pass 2, the rest by being equal to a
 * cached spelling. Whatever is left is marked as pending for the general parser. */
#ifndef STATS_BATCH_H
#define STATS_BATCH_H

#include "common/bit_set.h"
#include "common/cpu.h"
#include "mapper/stats/dialect.h"
#include "mapper/stats/spelling_cache.h"

#include <stdalign.h>

enum {
    BATCH_WINDOW_BYTES = 4096,
    BATCH_VALUE_MAX_BYTES = 6,
    BATCH_MARGIN_BYTES = 64, /* must be readable on either side of the window */
    BATCH_CAPACITY = BATCH_WINDOW_BYTES + 64,
};

struct batch {
    size_t count;
    /* Row i runs from starts[i] to starts[i + 1] in the window, and ends with a line end. */
    alignas(64) uint16_t starts[BATCH_CAPACITY];
    alignas(64) uint64_t pending[BATCH_CAPACITY / 64]; /* a bit for each row */
    alignas(64) int32_t tenths[BATCH_CAPACITY];
    alignas(64) uint32_t spelling_lengths[BATCH_CAPACITY]; /* 0 unless the value is usual */
    alignas(64) uint32_t homes[BATCH_CAPACITY];
    alignas(64) uint32_t slot_offsets[BATCH_CAPACITY];
    alignas(64) uint32_t head_masks[BATCH_CAPACITY];
};

/* `window` is the start of a line. Adds the usual rows that end in the window to the cache. */
typedef void batch_reader(struct batch *batch, const char *window, const struct dialect *dialect,
                          struct spelling_cache *cache);

batch_reader batch_read_plain, batch_read_avx2, batch_read_avx512;
batch_reader *batch_reader_for(enum cpu_level level);

#endif
