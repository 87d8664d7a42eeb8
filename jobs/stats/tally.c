#include "jobs/stats/tally.h"

/* Long division of the sum's three 64-bit digits. The mean fits into the lower two, so the top one
 * only leaves its remainder. */
amount tally_mean(const struct tally *tally)
{
    typedef unsigned __int128 two_digits;
    amount top = tally->sum_wraps - (tally->sum < 0), count = tally->count;
    two_digits remainder = (two_digits)((top % count + count) % count), mean = 0;
    for (int shift = 64; shift >= 0; shift -= 64) {
        two_digits dividend = remainder << 64 | (uint64_t)((two_digits)tally->sum >> shift);
        mean = mean << 64 | dividend / tally->count;
        remainder = dividend % tally->count;
    }
    return (amount)mean;
}
