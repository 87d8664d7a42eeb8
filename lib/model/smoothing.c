#include "lib/model/smoothing.h"

struct discounts spillgram_discounts_fixed(double discount)
{
    return (struct discounts){{0, discount, discount, discount}};
}

bool spillgram_discounts_estimate(const struct count_histogram *histogram,
                                  struct discounts *discounts)
{
    const uint64_t *grams = histogram->grams;
    struct discounts estimate = {{0}};
    *discounts = (struct discounts){{0, 0.5, 1, 1.5}};
    if (!grams[1] || !grams[2] || !grams[3])
        return false;
    double y = (double)grams[1] / (double)(grams[1] + 2 * grams[2]);
    for (unsigned count = 1; count <= DISCOUNT_CLASSES; count++) {
        estimate.by_count[count] =
            count - (count + 1) * y * (double)grams[count + 1] / (double)grams[count];
        if (estimate.by_count[count] < 0)
            return false;
    }
    *discounts = estimate;
    return true;
}
