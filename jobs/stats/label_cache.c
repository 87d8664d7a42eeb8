#include "jobs/stats/label_cache.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/random.h"

#include <stdlib.h>

enum {
    MOST_LABELS = 1 << 18,
    TEXT_BYTES_PER_LABEL = 64,
    PLACES_PER_LABEL = 2,
    BUCKET_PLACES = (UINT16_MAX + 1) / sizeof(struct label), /* that a distance can reach */
    /* With its share of the buckets and of the strays' index. */
    BYTES_PER_LABEL = PLACES_PER_LABEL * sizeof(struct label) + TEXT_BYTES_PER_LABEL + 32,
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
static size_t base_limit(size_t labels)
{
    return PLACES_PER_LABEL * labels;
}

static size_t places_for(size_t labels)
{
    return base_limit(labels) + BUCKET_PLACES;
}

static struct text text_of_label(const struct label *label)
{
    return (struct text){label->bytes, label->length};
}

/* The labels and the strays' index must be all zeros. */
static void start_empty(struct label_cache *cache)
{
    for (size_t bucket = 0; bucket >> cache->bucket_bits == 0; bucket++) {
        cache->bases[bucket] = cache->labels;
        cache->first_members[bucket] = 0;
    }
    cache->labels[0].bytes = "";
    cache->first_members[0] = 1;
    cache->count = 1;
    cache->stray_count = cache->text_bytes = 0;
}

struct label_cache label_cache_create(struct tally_table *names, size_t budget_bytes)
{
    size_t capacity = min_u64(
        (budget_bytes - BUCKET_PLACES * sizeof(struct label)) / BYTES_PER_LABEL, MOST_LABELS);
    unsigned most_bucket_bits = (unsigned)min_u64(bit_width(capacity) - 1, MOST_BUCKET_BITS);
    size_t stray_capacity = (size_t)2 << bit_width(capacity - 1);
    struct label_cache cache = {
        .labels = pages_allocate(places_for(capacity) * sizeof(struct label)),
        .capacity = capacity,
        .bases = allocate((size_t)1 << most_bucket_bits, sizeof(struct label *)),
        .first_members = allocate((size_t)1 << most_bucket_bits, sizeof(uint16_t)),
        .bucket_bits = (unsigned)min_u64(FIRST_BUCKET_BITS, most_bucket_bits),
        .most_bucket_bits = most_bucket_bits,
        .strays = allocate(stray_capacity, sizeof(uint32_t)),
        .stray_capacity = stray_capacity,
        .texts = allocate(capacity, TEXT_BYTES_PER_LABEL),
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
static void settle(struct label_cache *cache)
{
    struct row row;
    for (size_t i = 0; i < places_for(cache->count); i++) {
        struct label *label = &cache->labels[i];
        if (!label->length || !label->tally.count_and_sum)
            continue;
        struct tally tally = tally_from_quick(label->tally);
        row_parse_name(text_of_label(label), cache->separator, &row);
        tally_table_add(cache->names, row.name, &tally);
        label->tally = (struct quick_tally){0};
    }
    cache->unsettled_rows = 0;
}

void label_cache_reset(struct label_cache *cache, char separator)
{
    settle(cache);
    memset(cache->labels, 0, places_for(cache->count) * sizeof *cache->labels);
    if (cache->stray_count)
        memset(cache->strays, 0, cache->stray_capacity * sizeof *cache->strays);
    start_empty(cache);
    cache->separator = separator;
}

void label_cache_finish(struct label_cache *cache)
{
    settle(cache);
    pages_free(cache->labels, places_for(cache->capacity) * sizeof *cache->labels);
    free(cache->bases);
    free(cache->first_members);
    free(cache->strays);
    free(cache->texts);
}

void label_cache_maintain(struct label_cache *cache, size_t batch_rows)
{
    cache->unsettled_rows += batch_rows;
    if (cache->unsettled_rows >= SETTLE_AFTER_ROWS)
        settle(cache);
    if (cache->count >> cache->bucket_bits >= CROWDED_BUCKET_MEMBERS &&
        cache->bucket_bits < cache->most_bucket_bits) {
        cache->bucket_bits =
            (unsigned)min_u64(cache->bucket_bits + BUCKET_GROWTH_BITS, cache->most_bucket_bits);
        /* The labels come back as their rows do. */
        label_cache_reset(cache, cache->separator);
    }
}

/* Where the index has the stray, or the vacancy where it belongs. */
static uint32_t *find_stray(const struct label_cache *cache, struct text text)
{
    for (size_t at = checksum_bytes(text.bytes, text.length, 0);; at++) {
        uint32_t *link = &cache->strays[at & (cache->stray_capacity - 1)];
        if (!*link || text_equal(text_of_label(&cache->labels[*link - 1]), text))
            return link;
    }
}

static struct label *random_base(struct label_cache *cache)
{
    return cache->labels + random_below(&cache->random, (uint32_t)base_limit(cache->count));
}

/* Whether each member of the bucket would find its place vacant at that base. */
static bool bucket_fits(const struct label_cache *cache, size_t bucket, const struct label *base)
{
    size_t member = cache->first_members[bucket];
    while (member && !base[member - 1].bytes)
        member = cache->bases[bucket][member - 1].next_member;
    return !member;
}

static void move_bucket(struct label_cache *cache, size_t bucket, struct label *base)
{
    for (size_t member = cache->first_members[bucket]; member;
         member = base[member - 1].next_member) {
        base[member - 1] = cache->bases[bucket][member - 1];
        cache->bases[bucket][member - 1] = (struct label){0};
    }
    cache->bases[bucket] = base;
}

/* Moves the bucket until the home is vacant. False if it has a member there, or fits nowhere. */
static bool vacate(struct label_cache *cache, struct home home)
{
    size_t distance = home.distance_bytes / sizeof(struct label);
    const struct label *members = cache->bases[home.bucket];
    if (!members[distance].bytes)
        return true;
    for (size_t member = cache->first_members[home.bucket]; member;
         member = members[member - 1].next_member)
        if (member - 1 == distance)
            return false;
    for (size_t tried = 0; tried < MOST_TRIED_BASES; tried++) {
        struct label *base = random_base(cache);
        if (!base[distance].bytes && bucket_fits(cache, home.bucket, base)) {
            move_bucket(cache, home.bucket, base);
            return true;
        }
    }
    return false;
}

/* Takes a place for a new label: its home, or else any, which `stray_link` then leads to. */
static struct label *take_place(struct label_cache *cache, struct home home, uint32_t *stray_link)
{
    struct label *place;
    cache->count++;
    if (vacate(cache, home)) {
        place = label_at(cache->bases, home);
        place->next_member = cache->first_members[home.bucket];
        cache->first_members[home.bucket] = (uint16_t)(place - cache->bases[home.bucket] + 1);
        return place;
    }
    do
        place = random_base(cache);
    while (place->bytes);
    *stray_link = (uint32_t)(place - cache->labels + 1);
    cache->stray_count++;
    return place;
}

/* NULL if the text is not there and is not let in. */
static struct label *find_or_admit(struct label_cache *cache, struct text text, struct home home)
{
    struct label *label = label_at(cache->bases, home);
    if (label->length && text_equal(text_of_label(label), text))
        return label;
    uint32_t *stray_link = find_stray(cache, text);
    if (*stray_link)
        return &cache->labels[*stray_link - 1];
    if (cache->count == cache->capacity ||
        cache->text_bytes + text.length > cache->capacity * TEXT_BYTES_PER_LABEL ||
        !row_is_label(text, cache->separator))
        return NULL;
    label = take_place(cache, home, stray_link);
    label->bytes = memcpy(cache->texts + cache->text_bytes, text.bytes, text.length);
    label->length = (uint32_t)text.length;
    cache->text_bytes += text.length;
    if (text.length <= LABEL_HEAD_BYTES && !memchr(text.bytes, cache->separator, text.length - 1))
        memcpy(label->head, text.bytes, text.length);
    return label;
}

bool label_cache_add(struct label_cache *cache, struct text text, struct home home, int32_t tenths)
{
    struct label *label = find_or_admit(cache, text, home);
    if (!label)
        return false;
    struct quick_tally *tally = &label->tally;
    uint32_t above = (uint32_t)(TENTHS_BIAS + tenths), below = (uint32_t)(TENTHS_BIAS - tenths);
    tally->count_and_sum += (1ULL << COUNT_SHIFT) + above;
    tally->above = above > tally->above ? above : tally->above;
    tally->below = below > tally->below ? below : tally->below;
    return true;
}
