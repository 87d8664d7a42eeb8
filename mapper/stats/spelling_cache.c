#include "mapper/stats/spelling_cache.h"

#include "common/checksum.h"
#include "common/memory.h"

enum {
    MOST_SPELLINGS = 1 << 19,
    TEXT_BYTES_PER_SPELLING = 64,
    LEAST_INDEX_ROOM = 4, /* places for each spelling in a full cache; it may have twice that */
    WANTED_INDEX_ROOM = 16,
    BYTES_PER_SPELLING =
        sizeof(struct spelling) + TEXT_BYTES_PER_SPELLING + 2 * LEAST_INDEX_ROOM * sizeof(uint32_t),
    FIRST_INDEX_BITS = 15,
    INDEX_GROWTH_BITS = 3,
    /* Leaves room for one more batch in the count's bits. */
    SETTLE_AFTER_ROWS = (1 << (64 - COUNT_SHIFT)) - (1 << 16),
};

_Static_assert(2ULL * TENTHS_BIAS << (64 - COUNT_SHIFT) < 1ULL << COUNT_SHIFT,
               "the sum must not reach the count");

static size_t index_size(const struct spelling_cache *cache)
{
    return (size_t)1 << cache->index_bits;
}

struct spelling_cache spelling_cache_create(struct tally_table *names, size_t budget_bytes)
{
    size_t capacity = min_u64(budget_bytes / BYTES_PER_SPELLING, MOST_SPELLINGS);
    unsigned most_index_bits = bit_width(capacity * LEAST_INDEX_ROOM - 1);
    return (struct spelling_cache){
        .spellings = pages_allocate(capacity * sizeof(struct spelling)),
        .count = 1,
        .capacity = capacity,
        .index = pages_allocate(sizeof(uint32_t) << most_index_bits),
        .index_bits = (unsigned)min_u64(FIRST_INDEX_BITS, most_index_bits),
        .most_index_bits = most_index_bits,
        .texts = pages_allocate(capacity * TEXT_BYTES_PER_SPELLING),
        .names = names,
    };
}

static struct tally tally_from_quick(struct quick_tally quick)
{
    amount tenth = amount_unit(1);
    uint64_t count = quick.count_and_sum >> COUNT_SHIFT;
    amount biased_sum = quick.count_and_sum - (count << COUNT_SHIFT);
    return (struct tally){.min = (TENTHS_BIAS - (amount)quick.below) * tenth,
                          .max = ((amount)quick.above - TENTHS_BIAS) * tenth,
                          .sum = (biased_sum - (amount)count * TENTHS_BIAS) * tenth,
                          .count = count};
}

/* Moves the quick tallies into the exact ones. */
static void settle(struct spelling_cache *cache)
{
    struct row row;
    for (size_t i = 1; i < cache->count; i++) {
        struct spelling *spelling = &cache->spellings[i];
        if (!spelling->tally.count_and_sum)
            continue;
        struct tally tally = tally_from_quick(spelling->tally);
        row_parse_name(spelling->text, cache->separator, &row);
        tally_table_add(cache->names, row.name, &tally);
        spelling->tally = (struct quick_tally){0};
    }
    cache->unsettled_rows = 0;
}

void spelling_cache_reset(struct spelling_cache *cache, char separator)
{
    settle(cache);
    memset(cache->index, 0, index_size(cache) * sizeof *cache->index);
    cache->count = 1;
    cache->text_bytes = 0;
    cache->separator = separator;
}

void spelling_cache_finish(struct spelling_cache *cache)
{
    settle(cache);
    pages_free(cache->spellings, cache->capacity * sizeof *cache->spellings);
    pages_free(cache->index, sizeof *cache->index << cache->most_index_bits);
    pages_free(cache->texts, cache->capacity * TEXT_BYTES_PER_SPELLING);
}

void spelling_cache_maintain(struct spelling_cache *cache, size_t batch_rows)
{
    cache->unsettled_rows += batch_rows;
    if (cache->unsettled_rows >= SETTLE_AFTER_ROWS)
        settle(cache);
    if (cache->count * WANTED_INDEX_ROOM > index_size(cache) &&
        cache->index_bits < cache->most_index_bits) {
        /* The spellings come back as their rows do. */
        spelling_cache_reset(cache, cache->separator);
        cache->index_bits =
            (unsigned)min_u64(cache->index_bits + INDEX_GROWTH_BITS, cache->most_index_bits);
    }
}

ALWAYS_INLINE bool ends_search(const struct spelling_cache *cache, size_t at, struct text text)
{
    uint32_t offset = cache->index[at];
    return offset ? text_equal(spelling_at(cache->spellings, offset)->text, text) : at != 0;
}

/* Where the index has the spelling, or the vacancy where it belongs. */
static uint32_t *find(const struct spelling_cache *cache, struct text text, uint32_t home)
{
    if (ends_search(cache, home, text))
        return &cache->index[home];
    size_t at = checksum_bytes(text.bytes, text.length, 0) & (index_size(cache) - 1);
    while (!ends_search(cache, at, text))
        at = (at + 1) & (index_size(cache) - 1);
    return &cache->index[at];
}

/* Returns the new spelling's offset, or 0 if the text is not let in. */
static uint32_t admit(struct spelling_cache *cache, struct text text)
{
    if (cache->count == cache->capacity ||
        cache->text_bytes + text.length > cache->capacity * TEXT_BYTES_PER_SPELLING ||
        !row_is_spelling(text, cache->separator))
        return 0;
    struct spelling *spelling = &cache->spellings[cache->count];
    text.bytes = memcpy(cache->texts + cache->text_bytes, text.bytes, text.length);
    cache->text_bytes += text.length;
    *spelling = (struct spelling){.text = text};
    if (text.length <= SPELLING_HEAD_BYTES &&
        !memchr(text.bytes, cache->separator, text.length - 1))
        memcpy(spelling->head, text.bytes, text.length);
    return (uint32_t)(cache->count++ * sizeof *spelling);
}

bool spelling_cache_add(struct spelling_cache *cache, struct text text, uint32_t home,
                        int32_t tenths)
{
    uint32_t *offset = find(cache, text, home);
    if (!*offset)
        *offset = admit(cache, text);
    if (!*offset)
        return false;
    struct quick_tally *tally = &spelling_at(cache->spellings, *offset)->tally;
    uint32_t above = (uint32_t)(TENTHS_BIAS + tenths), below = (uint32_t)(TENTHS_BIAS - tenths);
    tally->count_and_sum += (1ULL << COUNT_SHIFT) + above;
    tally->above = above > tally->above ? above : tally->above;
    tally->below = below > tally->below ? below : tally->below;
    return true;
}
