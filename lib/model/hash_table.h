/* The tables of the `fast` layout. A bucket is one cache line: 32-bit fingerprints, then a value
 * for each. What does not fit its home bucket lies in those after it. */
#ifndef LIB_MODEL_HASH_TABLE_H
#define LIB_MODEL_HASH_TABLE_H

#include "lib/model/bits.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BUCKET_BYTES = 64,
    BUCKET_REACH = 128, /* an entry is less than this many buckets from its home */
};

struct hash_table {
    const uint8_t *buckets; /* the last one is never full */
    uint32_t home_count;
    unsigned slots, value_bytes;
};

/* The short n-grams are few and asked for most often, so their tables are given the most room.
 * Order 1 stands for the table of words. */
static inline struct hash_table hash_table_for(unsigned order, uint32_t count, unsigned value_bytes)
{
    unsigned load_percent = order <= 2 ? 60 : order == 3 ? 66 : 78;
    unsigned slots = BUCKET_BYTES / (4 + value_bytes);
    return (struct hash_table){.home_count =
                                   (uint32_t)((uint64_t)count * 100 / (load_percent * slots)) + 1,
                               .slots = slots,
                               .value_bytes = value_bytes};
}

ALWAYS_INLINE uint64_t hash_extend(uint64_t hash, uint64_t number)
{
    hash = (hash + number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

/* From 1 to 8 bytes as a number. Word lengths are too random for a branch to be guessed. */
ALWAYS_INLINE uint64_t load_few(const char *from, size_t length)
{
    static const uint8_t zeros[4];
    const uint8_t *bytes = (const uint8_t *)from, *wide = length >= 4 ? bytes : zeros;
    size_t rest = length >= 4 ? length - 4 : 0;
    return load_u32(wide) | (uint64_t)load_u32(wide + rest) << 8 * rest | bytes[0] |
           (uint64_t)bytes[length / 2] << 8 * (length / 2) |
           (uint64_t)bytes[length - 1] << 8 * (length - 1);
}

ALWAYS_INLINE uint64_t hash_of_text(struct text text)
{
    uint64_t hash = text.length * UINT64_C(0x9e3779b97f4a7c15);
    for (; text.length > 8; text.bytes += 8, text.length -= 8)
        hash = hash_extend(hash, load_u64(text.bytes));
    return text.length ? hash_extend(hash, load_few(text.bytes, text.length)) : hash;
}

ALWAYS_INLINE uint32_t hash_home(const struct hash_table *table, uint64_t hash)
{
    return (uint32_t)((hash >> 32) * table->home_count >> 32);
}

/* 0 marks an empty slot. */
ALWAYS_INLINE uint32_t hash_fingerprint(uint64_t hash)
{
    return (uint32_t)hash + ((uint32_t)hash == 0);
}

ALWAYS_INLINE const uint8_t *hash_bucket(const struct hash_table *table, uint64_t hash)
{
    return table->buckets + (size_t)hash_home(table, hash) * BUCKET_BYTES;
}

/* A bit for each slot that holds the fingerprint. */
ALWAYS_INLINE unsigned bucket_matches_plain(const uint8_t *bucket, unsigned slots,
                                            uint32_t fingerprint)
{
    unsigned matches = 0;
    for (unsigned slot = 0; slot < slots; slot++)
        matches |= (unsigned)(load_u32(bucket + 4 * slot) == fingerprint) << slot;
    return matches;
}

ALWAYS_INLINE unsigned bucket_matches(const uint8_t *bucket, unsigned slots, uint32_t fingerprint)
{
#ifdef __SSE2__
    const __m128i *fours = (const __m128i *)(const void *)bucket;
    __m128i wanted = _mm_set1_epi32((int)fingerprint);
    __m128i first = _mm_packs_epi32(_mm_cmpeq_epi32(_mm_loadu_si128(fours), wanted),
                                    _mm_cmpeq_epi32(_mm_loadu_si128(fours + 1), wanted));
    __m128i rest = _mm_cmpeq_epi32(_mm_loadu_si128(fours + 2), wanted);
    __m128i all = _mm_packs_epi16(first, _mm_packs_epi32(rest, rest));
    return (unsigned)lowest_bits((unsigned)_mm_movemask_epi8(all), slots);
#else
    return bucket_matches_plain(bucket, slots, fingerprint);
#endif
}

ALWAYS_INLINE bool bucket_is_full(const struct hash_table *table, const uint8_t *bucket)
{
    return load_u32(bucket + 4 * (table->slots - 1)) != 0;
}

/* The value of the first match, and anything if there is none. Its unused high bytes are not 0. */
ALWAYS_INLINE uint32_t bucket_value(const struct hash_table *table, const uint8_t *bucket,
                                    unsigned matches)
{
    unsigned slot = (unsigned)__builtin_ctz(matches | 1u << (table->slots - 1));
    return load_u32(bucket + 4 * table->slots + slot * table->value_bytes);
}

ALWAYS_INLINE bool hash_table_find(const struct hash_table *table, uint64_t hash, uint32_t *value)
{
    const uint8_t *bucket = hash_bucket(table, hash);
    for (unsigned tried = 0; tried < BUCKET_REACH; tried++, bucket += BUCKET_BYTES) {
        unsigned matches = bucket_matches(bucket, table->slots, hash_fingerprint(hash));
        if (matches) {
            *value = bucket_value(table, bucket, matches);
            return true;
        }
        if (!bucket_is_full(table, bucket))
            break;
    }
    return false;
}

#endif
