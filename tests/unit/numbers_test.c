/* Our number formatting, against the C library's. */
#include "common/random.h"
#include "scorer/export/log10_text.h"
#include "scorer/tables/fragment.h"
#include "tests/unit/check.h"

static void check_score(double ratio)
{
    char printed[32];
    snprintf(printed, sizeof printed, "%.4f", ratio);
    CHECK(fragment_round_score(ratio) == (unsigned)lround(strtod(printed, NULL) * SCORE_SCALE));
}

static void scores_round_as_printf_does_on_and_around_every_half(void)
{
    for (int below = 0; below < SCORE_SCALE; below++) {
        double half = (below + 0.5) / SCORE_SCALE;
        check_score(nextafter(half, 0));
        check_score(half);
        check_score(nextafter(half, 1));
    }
    check_score(0);
    check_score(1);
}

static void check_logarithm(double probability)
{
    static double batch[LOG10_BATCH];
    static size_t calls;
    size_t place = calls++ % LOG10_BATCH;
    struct log10_text texts[LOG10_BATCH];
    char printed[sizeof *texts + 1];
    batch[place] = probability;
    log10_format(batch, texts);
    *put_log10(printed, &texts[place]) = '\0';
    CHECK(fabs(strtod(printed, NULL) - log10(probability)) <= 5.1e-7 * -log10(probability));
}

static void logarithms_have_seven_right_digits_at_every_size(void)
{
    uint64_t seed = 3;
    for (int i = 0; i < 5000; i++)
        check_logarithm(pow(10, -pow(10, random_below(&seed, 8900000) / 1e6 - 7)));
    for (int power = -3; power <= 1; power++)
        for (int step = -20; step <= 20; step++)
            check_logarithm(pow(10, -pow(10, power) * (1 + step * 1e-8)));
    check_logarithm(1);
}

int main(void)
{
    RUN(scores_round_as_printf_does_on_and_around_every_half);
    RUN(logarithms_have_seven_right_digits_at_every_size);
    return check_status();
}
