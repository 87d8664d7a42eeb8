/* The fast path, which reads the usual rows in a window of the file.
 *
 * A usual row is a label (label_cache.h), a value of the form -?[0-9]{1,3}\.[0-9], and the
 * line end of the file's first row. Every byte of it is checked: the value and the line end as they
 * are decoded, and the rest by being equal to a cached label. All other rows are marked as
 * pending, for the general parser.
 *
 * Rows are decoded from their end. That gives the label's length and, from the same bytes, the
 * hash of its home, with no search for the separator. */
#ifndef JOBS_STATS_BATCH_H
#define JOBS_STATS_BATCH_H

#include "common/bit_set.h"
#include "common/cpu.h"
#include "jobs/stats/dialect.h"
#include "jobs/stats/label_cache.h"

enum {
    BATCH_WINDOW_BYTES = 6 << 10,
    BATCH_MARGIN_BYTES = 64, /* must be readable on either side of the window */
    /* A line end is reported at most every four bytes; vectors run a little past the last. */
    BATCH_CAPACITY = BATCH_WINDOW_BYTES / 4 + 64,
};

/* Laid out as _mm_madd_epi16() takes it: one product then makes any of a quick tally's terms. */
struct batch_value {
    int16_t tenths, one;
};

struct batch {
    size_t count;
    /* Row i runs from starts[i] to starts[i + 1] in the window. It ends at a line end, but a
     * pending one may hold several lines. */
    alignas(64) uint16_t starts[BATCH_CAPACITY];
    uint64_t pending[BATCH_CAPACITY / 64]; /* a bit for each row */

    /* What one pass of the vector paths leaves for the next. */
    alignas(64) struct batch_value values[BATCH_CAPACITY];
    uint32_t label_lengths[BATCH_CAPACITY]; /* 0 unless the value is usual */
    struct home homes[BATCH_CAPACITY];
    struct home targets[BATCH_CAPACITY]; /* the home, or 0 for a pending row */
    uint32_t head_masks[BATCH_CAPACITY]; /* a bit for each byte of the label */
};

/* `window` is the start of a line. Adds the usual rows of the batch to the cache. */
typedef void batch_reader(struct batch *batch, const char *window, const struct dialect *dialect,
                          struct label_cache *cache);

batch_reader batch_read_plain, batch_read_avx2, batch_read_avx512;
batch_reader *batch_reader_for(enum cpu_level level);

#endif
