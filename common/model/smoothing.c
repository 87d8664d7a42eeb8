#include "common/model/smoothing.h"

#include "common/fail.h"

static const char *const names[] = {"kn", "mkn", "legacy"};

enum smoothing smoothing_named(const char *name)
{
    for (enum smoothing smoothing = SMOOTHING_KN; smoothing < LENGTH_OF(names); smoothing++)
        if (strcmp(name, names[smoothing]) == 0)
            return smoothing;
    fail_usage("--smoothing must be kn, mkn or legacy, not '%s'", name);
}

const char *smoothing_name(enum smoothing smoothing)
{
    return names[smoothing];
}

struct discounts discounts_fixed(double discount)
{
    return (struct discounts){{0, discount, discount, discount}};
}

bool discounts_estimate(const struct count_histogram *histogram, struct discounts *discounts)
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
