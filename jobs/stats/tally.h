/* What is known of one name: the count, least, greatest and exact sum of its values. */
#ifndef JOBS_STATS_TALLY_H
#define JOBS_STATS_TALLY_H

#include "jobs/stats/amount.h"

struct tally {
    amount min, max; /* rounded down, which changes no digit that is printed */
    amount sum;      /* modulo 2^128 */
    amount_tail sum_tail;
    int64_t sum_wraps; /* the true sum is sum + sum_wraps * 2^128, so no count can overflow it */
    uint64_t count;
};

static inline struct tally tally_of(amount value)
{
    return (struct tally){.min = value, .max = value, .sum = value, .count = 1};
}

static inline void tally_add_to_sum(struct tally *total, amount value)
{
    if (__builtin_add_overflow(total->sum, value, &total->sum))
        total->sum_wraps += value < 0 ? -1 : 1;
}

static inline void tally_add(struct tally *total, const struct tally *part)
{
    total->min = part->min < total->min ? part->min : total->min;
    total->max = part->max > total->max ? part->max : total->max;
    tally_add_to_sum(total, part->sum);
    if (UNLIKELY(part->sum_tail) && (total->sum_tail += part->sum_tail) >= AMOUNT_TAIL_LIMIT) {
        total->sum_tail -= AMOUNT_TAIL_LIMIT;
        tally_add_to_sum(total, 1);
    }
    total->sum_wraps += part->sum_wraps;
    total->count += part->count;
}

/* Rounded down to an amount. As every half that is printed is itself an amount, the result prints
 * just as the exact mean would. */
amount tally_mean(const struct tally *tally);

#endif
