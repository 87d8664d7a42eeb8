/* The formulae of interpolated Kneser-Ney, as docs/maths.md states them. Every probability in the
 * product comes from here, so the JSON, the ARPA file and the queries agree to the last bit. */
#ifndef LIB_MODEL_SMOOTHING_H
#define LIB_MODEL_SMOOTHING_H

#include "lib/base/bytes.h"

enum smoothing {
    SMOOTHING_KN,
    SMOOTHING_MKN,
    SMOOTHING_LEGACY,
};

/* A model's highest order uses raw counts, and the orders that it backs off to use adjusted ones.
 */
enum count_kind {
    RAW_COUNTS,
    ADJUSTED_COUNTS,
    COUNT_KINDS,
};

enum {
    DISCOUNT_CLASSES = 3, /* counts of 1, 2, and 3 or more */
    HISTOGRAM_COUNTS = 4,
};

struct discounts {
    double by_count[DISCOUNT_CLASSES + 1]; /* element 0 is 0 */
};

/* How many n-grams of one order have each small count. The last element takes all larger ones. */
struct count_histogram {
    uint64_t grams[HISTOGRAM_COUNTS + 2];
};

/* Sums over a context's followers. */
struct follower_tally {
    uint64_t total;
    uint64_t at_least[DISCOUNT_CLASSES]; /* followers with a count of at least 1, 2 and 3 */
};

/* All that a probability needs to know of its context. */
struct context_weights {
    double total;
    double backoff;
};

struct discounts spillgram_discounts_fixed(double discount);
/* Returns false, and stores the fallback discounts, where the counts allow no estimate. */
bool spillgram_discounts_estimate(const struct count_histogram *histogram,
                                  struct discounts *discounts);

static inline void count_histogram_add(struct count_histogram *histogram, uint64_t count)
{
    histogram->grams[min_u64(count, HISTOGRAM_COUNTS + 1)]++;
}

static inline void follower_tally_add(struct follower_tally *tally, uint64_t count)
{
    tally->total += count;
    tally->at_least[0] += count >= 1;
    tally->at_least[1] += count >= 2;
    tally->at_least[2] += count >= 3;
}

/* Counts stay below 2^63, and a signed conversion is one instruction. */
static inline double count_as_real(uint64_t count)
{
    return (double)(int64_t)count;
}

static inline struct context_weights context_weights_of(const struct follower_tally *tally,
                                                        const struct discounts *discounts)
{
    /* Without sentence markers an adjusted count can be 0. Such a context backs off wholly. */
    if (tally->total == 0)
        return (struct context_weights){1, 1};
    /* By differences, so that one fixed discount D gives exactly D * n. */
    const double *by_count = discounts->by_count;
    double taken = 0, total = count_as_real(tally->total);
#pragma GCC unroll 3
    for (unsigned i = 0; i < DISCOUNT_CLASSES; i++)
        taken += (by_count[i + 1] - by_count[i]) * count_as_real(tally->at_least[i]);
    return (struct context_weights){total, taken / total};
}

/* `lower` is the word's probability after the context less its first word. For a word that was not
 * seen after this context, the count is 0 and the result is exactly `backoff * lower`. */
static inline double smoothed_probability(uint64_t count, struct context_weights weights,
                                          const struct discounts *discounts, double lower)
{
    double kept = count_as_real(count) - discounts->by_count[min_u64(count, DISCOUNT_CLASSES)];
    return kept / weights.total + weights.backoff * lower;
}

#endif
