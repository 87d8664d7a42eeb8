#include "jobs/stats/spelling_cache.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/random.h"

#include <stdlib.h>

enum {
    MOST_SPELLINGS = 1 << 18,
    TEXT_BYTES_PER_SPELLING = 64,
    PLACES_PER_SPELLING = 2,
    BUCKET_PLACES = (UINT16_MAX + 1) / sizeof(struct spelling), /* that a distance can reach */
    /* With its share of the buckets and of the strays' index. */
    BYTES_PER_SPELLING =
        PLACES_PER_SPELLING * sizeof(struct spelling) + TEXT_BYTES_PER_SPELLING + 32,
    FIRST_BUCKET_BITS = 9,
    MOST_BUCKET_BITS = 16,
    BUCKET_GROWTH_BITS = 4,
    CROWDED_BUCKET_MEMBERS = 2, /* on average */
    MOST_TRIED_BASES = 200,
    /* Leaves room for one more batch in the count's bits. */
    SETTLE_AFTER_ROWS = (1 << (64 - COUNT_SHIFT)) - (1 << 16),
};

_Static_assert(2ULL * TENTHS_BIAS << (64 - COUNT_SHIFT) < 1ULL << COUNT_SHIFT,
               "the sum must not reach the count");

/* Bases lie below this, and so at least half of the places in use are vacant. */
static size_t base_limit(size_t spellings)
{
    return PLACES_PER_SPELLING * spellings;
}

static size_t places_for(size_t spellings)
{
    return base_limit(spellings) + BUCKET_PLACES;
}

static struct text text_of_spelling(const struct spelling *spelling)
{
    return (struct text){spelling->bytes, spelling->length};
}

/* The spellings and the strays' index must be all zeros. */
static void start_empty(struct spelling_cache *cache)
{
    for (size_t bucket = 0; bucket >> cache->bucket_bits == 0; bucket++) {
        cache->bases[bucket] = cache->spellings;
        cache->first_members[bucket] = 0;
    }
    cache->spellings[0].bytes = "";
    cache->first_members[0] = 1;
    cache->count = 1;
    cache->stray_count = cache->text_bytes = 0;
}

struct spelling_cache spelling_cache_create(struct tally_table *names, size_t budget_bytes)
{
    size_t capacity =
        min_u64((budget_bytes - BUCKET_PLACES * sizeof(struct spelling)) / BYTES_PER_SPELLING,
                MOST_SPELLINGS);
    unsigned most_bucket_bits = (unsigned)min_u64(bit_width(capacity) - 1, MOST_BUCKET_BITS);
    size_t stray_capacity = (size_t)2 << bit_width(capacity - 1);
    struct spelling_cache cache = {
        .spellings = pages_allocate(places_for(capacity) * sizeof(struct spelling)),
        .capacity = capacity,
        .bases = allocate((size_t)1 << most_bucket_bits, sizeof(struct spelling *)),
        .first_members = allocate((size_t)1 << most_bucket_bits, sizeof(uint16_t)),
        .bucket_bits = (unsigned)min_u64(FIRST_BUCKET_BITS, most_bucket_bits),
        .most_bucket_bits = most_bucket_bits,
        .strays = allocate(stray_capacity, sizeof(uint32_t)),
        .stray_capacity = stray_capacity,
        .texts = allocate(capacity, TEXT_BYTES_PER_SPELLING),
        .names = names,
    };
    start_empty(&cache);
    return cache;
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
    for (size_t i = 0; i < places_for(cache->count); i++) {
        struct spelling *spelling = &cache->spellings[i];
        if (!spelling->length || !spelling->tally.count_and_sum)
            continue;
        struct tally tally = tally_from_quick(spelling->tally);
        row_parse_name(text_of_spelling(spelling), cache->separator, &row);
        tally_table_add(cache->names, row.name, &tally);
        spelling->tally = (struct quick_tally){0};
    }
    cache->unsettled_rows = 0;
}

void spelling_cache_reset(struct spelling_cache *cache, char separator)
{
    settle(cache);
    memset(cache->spellings, 0, places_for(cache->count) * sizeof *cache->spellings);
    if (cache->stray_count)
        memset(cache->strays, 0, cache->stray_capacity * sizeof *cache->strays);
    start_empty(cache);
    cache->separator = separator;
}

void spelling_cache_finish(struct spelling_cache *cache)
{
    settle(cache);
    pages_free(cache->spellings, places_for(cache->capacity) * sizeof *cache->spellings);
    free(cache->bases);
    free(cache->first_members);
    free(cache->strays);
    free(cache->texts);
}

void spelling_cache_maintain(struct spelling_cache *cache, size_t batch_rows)
{
    cache->unsettled_rows += batch_rows;
    if (cache->unsettled_rows >= SETTLE_AFTER_ROWS)
        settle(cache);
    if (cache->count >> cache->bucket_bits >= CROWDED_BUCKET_MEMBERS &&
        cache->bucket_bits < cache->most_bucket_bits) {
        cache->bucket_bits =
            (unsigned)min_u64(cache->bucket_bits + BUCKET_GROWTH_BITS, cache->most_bucket_bits);
        /* The spellings come back as their rows do. */
        spelling_cache_reset(cache, cache->separator);
    }
}

/* Where the index has the stray, or the vacancy where it belongs. */
static uint32_t *find_stray(const struct spelling_cache *cache, struct text text)
{
    for (size_t at = checksum_bytes(text.bytes, text.length, 0);; at++) {
        uint32_t *link = &cache->strays[at & (cache->stray_capacity - 1)];
        if (!*link || text_equal(text_of_spelling(&cache->spellings[*link - 1]), text))
            return link;
    }
}

static struct spelling *random_base(struct spelling_cache *cache)
{
    return cache->spellings + random_below(&cache->random, (uint32_t)base_limit(cache->count));
}

/* Whether each member of the bucket would find its place vacant at that base. */
static bool bucket_fits(const struct spelling_cache *cache, size_t bucket,
                        const struct spelling *base)
{
    size_t member = cache->first_members[bucket];
    while (member && !base[member - 1].bytes)
        member = cache->bases[bucket][member - 1].next_member;
    return !member;
}

static void move_bucket(struct spelling_cache *cache, size_t bucket, struct spelling *base)
{
    for (size_t member = cache->first_members[bucket]; member;
         member = base[member - 1].next_member) {
        base[member - 1] = cache->bases[bucket][member - 1];
        cache->bases[bucket][member - 1] = (struct spelling){0};
    }
    cache->bases[bucket] = base;
}

/* Moves the bucket until the home is vacant. False if it has a member there, or fits nowhere. */
static bool vacate(struct spelling_cache *cache, struct home home)
{
    size_t distance = home.distance_bytes / sizeof(struct spelling);
    const struct spelling *members = cache->bases[home.bucket];
    if (!members[distance].bytes)
        return true;
    for (size_t member = cache->first_members[home.bucket]; member;
         member = members[member - 1].next_member)
        if (member - 1 == distance)
            return false;
    for (size_t tried = 0; tried < MOST_TRIED_BASES; tried++) {
        struct spelling *base = random_base(cache);
        if (!base[distance].bytes && bucket_fits(cache, home.bucket, base)) {
            move_bucket(cache, home.bucket, base);
            return true;
        }
    }
    return false;
}

/* Takes a place for a new spelling: its home, or else any, which `stray_link` then leads to. */
static struct spelling *take_place(struct spelling_cache *cache, struct home home,
                                   uint32_t *stray_link)
{
    struct spelling *place;
    cache->count++;
    if (vacate(cache, home)) {
        place = spelling_at(cache->bases, home);
        place->next_member = cache->first_members[home.bucket];
        cache->first_members[home.bucket] = (uint16_t)(place - cache->bases[home.bucket] + 1);
        return place;
    }
    do
        place = random_base(cache);
    while (place->bytes);
    *stray_link = (uint32_t)(place - cache->spellings + 1);
    cache->stray_count++;
    return place;
}

/* NULL if the text is not there and is not let in. */
static struct spelling *find_or_admit(struct spelling_cache *cache, struct text text,
                                      struct home home)
{
    struct spelling *spelling = spelling_at(cache->bases, home);
    if (spelling->length && text_equal(text_of_spelling(spelling), text))
        return spelling;
    uint32_t *stray_link = find_stray(cache, text);
    if (*stray_link)
        return &cache->spellings[*stray_link - 1];
    if (cache->count == cache->capacity ||
        cache->text_bytes + text.length > cache->capacity * TEXT_BYTES_PER_SPELLING ||
        !row_is_spelling(text, cache->separator))
        return NULL;
    spelling = take_place(cache, home, stray_link);
    spelling->bytes = memcpy(cache->texts + cache->text_bytes, text.bytes, text.length);
    spelling->length = (uint32_t)text.length;
    cache->text_bytes += text.length;
    if (text.length <= SPELLING_HEAD_BYTES &&
        !memchr(text.bytes, cache->separator, text.length - 1))
        memcpy(spelling->head, text.bytes, text.length);
    return spelling;
}

bool spelling_cache_add(struct spelling_cache *cache, struct text text, struct home home,
                        int32_t tenths)
{
    struct spelling *spelling = find_or_admit(cache, text, home);
    if (!spelling)
        return false;
    struct quick_tally *tally = &spelling->tally;
    uint32_t above = (uint32_t)(TENTHS_BIAS + tenths), below = (uint32_t)(TENTHS_BIAS - tenths);
    tally->count_and_sum += (1ULL << COUNT_SHIFT) + above;
    tally->above = above > tally->above ? above : tally->above;
    tally->below = below > tally->below ? below : tally->below;
    return true;
}
