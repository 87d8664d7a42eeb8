#include "reducer/zipf.h"

enum {
    BANDS = 64 * 4
};

/* Four bands for each doubling. */
static unsigned band_of(uint64_t count)
{
    unsigned bits = bit_width(count);
    return bits < 3 ? (unsigned)count : (bits - 2) * 4 + (unsigned)(count >> (bits - 3)) % 4;
}

/* The rarest word of a band has the rank that all bands down to it add up to, so no sort is needed.
 */
json_t *zipf_curve(const struct vocabulary *vocabulary)
{
    uint64_t words[BANDS] = {0}, least_count[BANDS] = {0}, greatest_count = 0, rank = 0;
    for (word_id word = 1; word <= vocabulary->size; word++) {
        if (vocabulary_is_marker(vocabulary, word))
            continue;
        uint64_t count = vocabulary_count(vocabulary, word);
        unsigned band = band_of(count);
        least_count[band] = words[band]++ ? min_u64(least_count[band], count) : count;
        greatest_count = max_u64(greatest_count, count);
    }
    json_t *curve = json_pack("[[iI]]", 1, (json_int_t)greatest_count);
    for (unsigned band = BANDS; band-- > 0;) {
        rank += words[band];
        if (words[band] && rank > 1)
            json_array_append_new(
                curve, json_pack("[II]", (json_int_t)rank, (json_int_t)least_count[band]));
    }
    return curve;
}
