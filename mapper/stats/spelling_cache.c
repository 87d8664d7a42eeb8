#include "mapper/stats/spelling_cache.h"

#include "common/checksum.h"
#include "common/memory.h"

#include <stdlib.h>

enum {
    FIRST_SLOT_BITS = 15,
    MOST_SLOT_BITS = 20,
    GROWTH_BITS = 3,
    SLOTS_PER_SPELLING = 16, /* while the table can grow; at its largest it fills by half */
    TEXT_BYTES_PER_SLOT = 16,
    BYTES_PER_SLOT = sizeof(struct spelling) + TEXT_BYTES_PER_SLOT + sizeof(uint32_t),
};

static size_t slot_count(const struct spelling_cache *cache)
{
    return (size_t)1 << cache->slot_bits;
}

static void start_empty(struct spelling_cache *cache, unsigned slot_bits)
{
    cache->slot_bits = (unsigned)min_u64(slot_bits, cache->most_slot_bits);
    cache->slots = pages_allocate(slot_count(cache) * sizeof *cache->slots);
    cache->slots[0].length = UINT32_MAX;
    cache->used_slots = allocate(slot_count(cache), sizeof *cache->used_slots);
    cache->texts = pages_allocate(slot_count(cache) * TEXT_BYTES_PER_SLOT);
    cache->count = cache->text_bytes = 0;
}

struct spelling_cache spelling_cache_create(struct tally_table *names, size_t budget_bytes)
{
    unsigned affordable_bits = bit_width(budget_bytes / BYTES_PER_SLOT) - 1;
    struct spelling_cache cache = {
        .most_slot_bits = (unsigned)min_u64(affordable_bits, MOST_SLOT_BITS), .names = names};
    start_empty(&cache, FIRST_SLOT_BITS);
    return cache;
}

static struct text text_of_slot(const struct spelling_cache *cache, const struct spelling *slot)
{
    return (struct text){cache->texts + slot->text_offset, slot->length};
}

static void empty_into_names(struct spelling_cache *cache)
{
    struct row row;
    amount tenth = amount_unit(1);
    for (size_t i = 0; i < cache->count; i++) {
        struct spelling *slot = &cache->slots[cache->used_slots[i]];
        struct tally tally = {.min = slot->min * tenth,
                              .max = slot->max * tenth,
                              .sum = slot->sum * tenth,
                              .count = slot->count};
        row_parse_name(text_of_slot(cache, slot), cache->separator, &row);
        tally_table_add(cache->names, row.name, &tally);
        *slot = (struct spelling){0};
    }
    cache->count = cache->text_bytes = 0;
}

void spelling_cache_reset(struct spelling_cache *cache, char separator)
{
    empty_into_names(cache);
    cache->separator = separator;
}

void spelling_cache_finish(struct spelling_cache *cache)
{
    empty_into_names(cache);
    pages_free(cache->slots, slot_count(cache) * sizeof *cache->slots);
    pages_free(cache->texts, slot_count(cache) * TEXT_BYTES_PER_SLOT);
    free(cache->used_slots);
}

void spelling_cache_adapt(struct spelling_cache *cache)
{
    bool is_crowded = cache->count * SLOTS_PER_SPELLING > slot_count(cache) ||
                      2 * cache->text_bytes > slot_count(cache) * TEXT_BYTES_PER_SLOT;
    if (is_crowded && cache->slot_bits < cache->most_slot_bits) {
        spelling_cache_finish(cache);
        start_empty(cache, cache->slot_bits + GROWTH_BITS);
    }
}

static bool settles_search(const struct spelling_cache *cache, size_t at, struct text spelling)
{
    const struct spelling *slot = &cache->slots[at];
    return !slot->length || text_equal(text_of_slot(cache, slot), spelling);
}

/* The slot that holds the spelling, or the vacant one where it belongs. */
static struct spelling *find(const struct spelling_cache *cache, struct text spelling,
                             uint32_t home)
{
    if (settles_search(cache, home, spelling))
        return &cache->slots[home];
    size_t at = checksum_bytes(spelling.bytes, spelling.length, 0) & (slot_count(cache) - 1);
    while (!settles_search(cache, at, spelling))
        at = (at + 1) & (slot_count(cache) - 1);
    return &cache->slots[at];
}

static bool admit(struct spelling_cache *cache, struct spelling *slot, struct text spelling)
{
    if (2 * cache->count >= slot_count(cache) ||
        cache->text_bytes + spelling.length > slot_count(cache) * TEXT_BYTES_PER_SLOT ||
        !row_is_spelling(spelling, cache->separator))
        return false;
    *slot = (struct spelling){.min = INT32_MAX,
                              .max = INT32_MIN,
                              .length = (uint32_t)spelling.length,
                              .text_offset = (uint32_t)cache->text_bytes};
    memcpy(cache->texts + cache->text_bytes, spelling.bytes, spelling.length);
    cache->text_bytes += spelling.length;
    cache->used_slots[cache->count++] = (uint32_t)(slot - cache->slots);
    if (spelling.length <= SPELLING_HEAD_BYTES &&
        !memchr(spelling.bytes, cache->separator, spelling.length - 1))
        memcpy(slot->head, spelling.bytes, spelling.length);
    return true;
}

bool spelling_cache_add(struct spelling_cache *cache, struct text spelling, uint32_t home,
                        int32_t tenths)
{
    struct spelling *slot = find(cache, spelling, home);
    if (!slot->length && !admit(cache, slot, spelling))
        return false;
    spelling_add(slot, tenths);
    return true;
}
