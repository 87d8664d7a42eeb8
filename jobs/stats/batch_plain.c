/* The fast path in plain C, a row at a time. */
#include "jobs/stats/batch.h"

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* Reads a usual value backwards from its end. Returns its start, or NULL for any other. */
static const char *decode_value(const char *end, char separator, int32_t *tenths)
{
    const char *start = end - 3;
    if (!is_digit(start[0]) || start[1] != '.' || !is_digit(start[2]))
        return NULL;
    *tenths = (start[0] - '0') * 10 + (start[2] - '0');
    for (int32_t weight = 100; weight <= 1000 && is_digit(start[-1]); weight *= 10)
        *tenths += (*--start - '0') * weight;
    if (start[-1] == '-') {
        start--;
        *tenths = -*tenths;
    }
    return start[-1] == separator ? start : NULL;
}

static struct home home_of(struct text label, const struct label_cache *cache)
{
    uint64_t last_bytes = load_u64(label.bytes + label.length - 8);
    last_bytes >>= 8 * (8 - min_u64(label.length, 8));
    uint32_t hash = (uint32_t)((last_bytes + label.length) * 0x9e3779b97f4a7c15 >> 32);
    hash = hash >> label_cache_hash_shift(cache) & HOME_MASK;
    return (struct home){(uint16_t)hash, (uint16_t)(hash >> 16)};
}

static bool add_row(const char *start, const char *end, const struct dialect *dialect,
                    struct label_cache *cache)
{
    int32_t tenths;
    if (dialect->has_crlf && *--end != '\r')
        return false;
    const char *value = decode_value(end, dialect->format.separator, &tenths);
    if (!value)
        return false;
    struct text label = {start, (size_t)(value - start)};
    return label_cache_add(cache, label, home_of(label, cache), tenths);
}

void batch_read_plain(struct batch *batch, const char *window, const struct dialect *dialect,
                      struct label_cache *cache)
{
    const char *start = window, *limit = window + BATCH_WINDOW_BYTES;
    size_t count = 0;
    memset(batch->pending, 0, sizeof batch->pending);
    batch->starts[0] = 0;
    while (count + 1 < BATCH_CAPACITY) {
        const char *end = memchr(start, dialect->line_end, (size_t)(limit - start));
        if (!end)
            break;
        if (!add_row(start, end, dialect, cache))
            bit_set_add(batch->pending, count);
        start = end + 1;
        batch->starts[++count] = (uint16_t)(start - window);
    }
    batch->count = count;
}
