/* A priority is a gain rounded to one of PRIORITY_LEVELS. The n-grams stand in one line: by falling
 * priority, then by rising order, then in context order. A budget keeps the start of that line, so
 * a histogram finds the place to cut it, and nothing needs sorting by gain. */
#ifndef SCORER_PRUNE_PRIORITY_H
#define SCORER_PRUNE_PRIORITY_H

#include "common/grams/gram.h"

enum {
    PRIORITY_STEP_BITS = 8, /* 256 steps double a gain */
    PRIORITY_LEVELS = 64 << PRIORITY_STEP_BITS,
    PRIORITY_NEVER = 0,
    PRIORITY_LOWEST = 1,
    PRIORITY_ALWAYS = PRIORITY_LEVELS - 1,
};

/* Tells gains from 2^-24 to 2^40 apart. A double's upper bits rise with its logarithm. */
static inline uint32_t priority_of_gain(double gain)
{
    const double least = 0x1p-24;
    if (!(gain > least))
        return PRIORITY_LOWEST;
    uint64_t steps = (load_u64(&gain) - load_u64(&least)) >> (52 - PRIORITY_STEP_BITS);
    return (uint32_t)min_u64(PRIORITY_LOWEST + steps, PRIORITY_ALWAYS - 1);
}

struct priority_histogram {
    uint64_t ngrams[MAX_ORDER + 1][PRIORITY_LEVELS]; /* by order and priority */
};

void priority_histogram_write(const struct priority_histogram *histogram, const char *path);
/* The sum of the files, for the caller to free(). */
struct priority_histogram *priority_histogram_read(const char *const *paths, size_t count);
/* The n-grams of all orders that have at least this priority. */
uint64_t priority_histogram_count(const struct priority_histogram *histogram, uint32_t least);

struct cut {
    uint32_t priority;                    /* everything above it is kept */
    uint64_t tied_to_keep[MAX_ORDER + 1]; /* of the n-grams that have it, by order */
};

/* Keeps the first `ngrams` of the line, or all of it. */
struct cut cut_after(const struct priority_histogram *histogram, uint64_t ngrams);

/* Call it once for each n-gram, in context order. */
static inline bool cut_keeps(struct cut *cut, unsigned order, uint32_t priority)
{
    if (priority != cut->priority || !cut->tied_to_keep[order])
        return priority > cut->priority;
    cut->tied_to_keep[order]--;
    return true;
}

#endif
