/* The cells are cut into as many bands as there are codes, so that the squared error of the
 * logarithms is small: the band that gains most is split, again and again, and then Lloyd's method
 * moves the cuts. */
#include "common/pack/quantizer.h"

#include "common/logarithm.h"
#include "lib/base/heap.h"

#include <float.h>
#include <stdlib.h>

enum {
    LLOYD_ROUNDS = 40
};

/* The cells that occur, rising. One more follows them, for the sums. */
struct point {
    uint32_t *cell;
    double log10;
    double weight_before, moment_before; /* of all earlier points; a moment is weight times log10 */
};

struct band {
    uint32_t first, end, best_cut;
    double gain;
};

float log10_of(float number)
{
    return number > 0 ? (float)(natural_logarithm(number) * M_LOG10E) : LOG10_OF_ZERO;
}

/* A likely n-gram is met more often than an unlikely one, and decides more suggestions. */
static double importance(float number, enum quantizer_purpose purpose)
{
    return purpose == FOR_PROBABILITIES ? sqrt(sqrt(fmin(fmax(number, 1e-8), 1))) : 1;
}

static struct point *list_points(struct quantizer *quantizer, enum quantizer_purpose purpose,
                                 uint32_t *count)
{
    struct point *points = allocate(1, sizeof *points);
    size_t capacity = 1;
    *count = 0;
    for (uint32_t power = 0; power < FLOAT_POWERS; power++) {
        for (uint32_t i = 0; quantizer->cells[power] && i < CELLS_OF_A_POWER; i++) {
            if (!quantizer->cells[power][i])
                continue;
            uint32_t bits = (power * CELLS_OF_A_POWER + i) << (23 - CELL_PLACES);
            float number = fminf(load_float(&bits), FLT_MAX);
            points = grow_array(points, &capacity, *count + 2, sizeof *points);
            struct point *point = &points[(*count)++];
            point->cell = &quantizer->cells[power][i];
            point->log10 = log10_of(number);
            double weight = *point->cell * importance(number, purpose);
            point[1].weight_before = point->weight_before + weight;
            point[1].moment_before = point->moment_before + weight * point->log10;
        }
    }
    return points;
}

static double weight_of(const struct point *points, uint32_t first, uint32_t end)
{
    return points[end].weight_before - points[first].weight_before;
}

/* It is held between the band's ends, which rounding in the sums could make it pass. */
static double mean_of(const struct point *points, uint32_t first, uint32_t end)
{
    double mean =
        (points[end].moment_before - points[first].moment_before) / weight_of(points, first, end);
    return fmin(fmax(mean, points[first].log10), points[end - 1].log10);
}

static struct band band_of(const struct point *points, uint32_t first, uint32_t end)
{
    struct band band = {first, end, first + 1, -1};
    for (uint32_t cut = first + 1; cut < end; cut++) {
        double below = weight_of(points, first, cut), above = weight_of(points, cut, end);
        double distance = (points[end].moment_before - points[cut].moment_before) / above -
                          (points[cut].moment_before - points[first].moment_before) / below;
        double gain = distance * distance * below * above / (below + above);
        if (gain > band.gain)
            band = (struct band){first, end, cut, gain};
    }
    return band;
}

static bool gains_more(const void *a, const void *b)
{
    return ((const struct band *)a)->gain > ((const struct band *)b)->gain;
}

#define BY_GAIN ((struct heap_order){sizeof(struct band), gains_more})

/* Stores the first point of each band, and then `count`. There are more points than bands. */
static void split_into_bands(const struct point *points, uint32_t count, uint32_t *cuts,
                             uint32_t band_count)
{
    struct band *bands = allocate(band_count, sizeof *bands);
    bool *is_cut = allocate(count, sizeof *is_cut);
    bands[0] = band_of(points, 0, count);
    for (uint32_t made = 1; made < band_count; made++) {
        struct band whole = bands[0];
        is_cut[whole.best_cut] = true;
        bands[0] = band_of(points, whole.first, whole.best_cut);
        heap_sink(bands, made, 0, BY_GAIN);
        bands[made] = band_of(points, whole.best_cut, whole.end);
        heap_raise_last(bands, made + 1, BY_GAIN);
    }
    for (uint32_t point = 0; point <= count; point++)
        if (point == 0 || point == count || is_cut[point])
            *cuts++ = point;
    free(is_cut);
    free(bands);
}

/* Each cut goes halfway between the means on its two sides. No band is left empty. */
static void move_cuts(const struct point *points, uint32_t *cuts, uint32_t band_count)
{
    for (uint32_t *cut = cuts + 1; cut < cuts + band_count; cut++) {
        double middle = (mean_of(points, cut[-1], *cut) + mean_of(points, *cut, cut[1])) / 2;
        while (*cut - 1 > cut[-1] && points[*cut - 1].log10 > middle)
            --*cut;
        while (*cut + 1 < cut[1] && points[*cut].log10 < middle)
            ++*cut;
    }
}

static void put_float(struct bit_spool *scale, float value)
{
    bit_spool_put(scale, load_u32(&value), 32);
}

void quantizer_fit(struct quantizer *quantizer, enum quantizer_purpose purpose,
                   struct bit_spool *scale)
{
    if (quantizer->bits == PACK_EXACT_BITS)
        return;
    uint32_t count, first_code = purpose == FOR_WEIGHTS_FROM_CODE_1;
    struct point *points = list_points(quantizer, purpose, &count);
    uint32_t band_count = (uint32_t)min_u64(count, (1u << quantizer->bits) - first_code);
    uint32_t *cuts = allocate(band_count + 1, sizeof *cuts);
    for (uint32_t band = 0; band <= band_count; band++)
        cuts[band] = band;
    if (band_count < count) {
        split_into_bands(points, count, cuts, band_count);
        for (unsigned round = 0; round < LLOYD_ROUNDS; round++)
            move_cuts(points, cuts, band_count);
    }
    if (first_code || !count)
        put_float(scale, 0);
    for (uint32_t band = 0; band < band_count; band++) {
        put_float(scale, (float)mean_of(points, cuts[band], cuts[band + 1]));
        for (uint32_t point = cuts[band]; point < cuts[band + 1]; point++)
            *points[point].cell = first_code + band;
    }
    free(cuts);
    free(points);
}

void quantizer_free(struct quantizer *quantizer)
{
    for (unsigned power = 0; power < FLOAT_POWERS; power++)
        free(quantizer->cells[power]);
}
