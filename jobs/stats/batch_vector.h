/* The vector paths. The file that includes this defines VECTOR_TARGET, INTRINSIC(), the type
 * `vector`, and the functions that are only declared here, in which AVX2 and AVX-512 differ.
 *
 * A window goes through four passes while it is in the first-level cache. In the first three no row
 * waits for the one before, and no branch depends on a name's or a value's length, so the CPU
 * works on many rows at once:
 *
 *   find_rows      the line ends
 *   decode_rows    values, label lengths and homes
 *   add_rows       compares each row with the head of the label at its home, and adds its value
 *   add_the_rest   long, stray and new labels */
#ifndef JOBS_STATS_BATCH_VECTOR_H
#define JOBS_STATS_BATCH_VECTOR_H

#define VECTOR_INLINE ALWAYS_INLINE VECTOR_TARGET
/* Compiled apart, each pass has all the registers to itself. */
#define VECTOR_PASS static __attribute__((noinline)) VECTOR_TARGET

#include "jobs/stats/batch.h"

typedef uint32_t lanes __attribute__((vector_size(sizeof(vector))));

enum {
    LANES = sizeof(lanes) / sizeof(uint32_t),
    SURELY_CACHED_LABELS = 2048,
    LOOKAHEAD_ROWS = 16,
};

/* Looks at the 64 bytes at `offset` in groups of four. For each group that holds a line end, it
 * writes the offset that follows the last. Returns the end of those; may write 16 in all. */
VECTOR_INLINE uint16_t *put_row_starts(uint16_t *to, const char *window, size_t offset,
                                       char line_end);
/* The 16 bytes at tails + ends[0], then those at tails + ends[4], and so on. */
VECTOR_INLINE lanes load_every_fourth(const char *tails, const uint16_t *ends);
VECTOR_INLINE lanes row_lengths(const uint16_t *starts);
VECTOR_INLINE lanes repeat_16_bytes(__m128i bytes);
/* Each lane of `flags` is 0, or has all bits set in one of its three lower bytes. */
VECTOR_INLINE lanes negate_where(lanes flags, lanes numbers);
/* Writes a bit for each lane, set if the lane is clear, from bit number `row` on. */
VECTOR_INLINE void store_clear_lanes(uint64_t *bits, size_t row, lanes flags);

#include "jobs/stats/batch_decode.h"

VECTOR_INLINE __m128i load_16(const void *bytes)
{
    return _mm_loadu_si128(bytes);
}

VECTOR_INLINE __m256i load_32(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

/* A bit for each of 32 bytes that is the same in both. */
VECTOR_INLINE uint32_t equal_bytes(const char *a, const char *b)
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load_32(a), load_32(b)));
}

/* For lengths above 32. Loads overlap at the end, so that any length up to 128 takes the same
 * steps. */
VECTOR_INLINE bool long_texts_equal(const char *a, const char *b, size_t length)
{
    uint32_t equal = UINT32_MAX;
    for (size_t done = 0; done < length; done += 128) {
#pragma GCC unroll 4
        for (size_t step = 0; step < 128; step += 32) {
            size_t at = min_u64(done + step, length - 32);
            equal &= equal_bytes(a + at, b + at);
        }
    }
    return equal == UINT32_MAX;
}

/* Gives, for a mask of a group's four bytes, the position of the last plus one. */
VECTOR_INLINE __m128i last_position_table(void)
{
    return _mm_setr_epi8(0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4);
}

/* Memory is slow enough to hold up any one pass, so the two longest share the fetching of the next
 * window, a little at each step. */
struct fetcher {
    const char *next;
    size_t step;
};

static inline struct fetcher fetcher_for_half(const char *window, size_t half, size_t rows)
{
    size_t bytes = BATCH_WINDOW_BYTES / 2;
    return (struct fetcher){window + BATCH_WINDOW_BYTES + half * bytes, bytes / (rows / LANES + 1)};
}

static inline void fetch_ahead(struct fetcher *fetcher)
{
#pragma GCC unroll 2
    for (size_t line = 0; line < LANES / 8; line++)
        __builtin_prefetch(fetcher->next + 64 * line);
    fetcher->next += fetcher->step;
}

VECTOR_PASS void find_rows(struct batch *batch, const char *window, char line_end)
{
    uint16_t *to = batch->starts;
    *to++ = 0;
#pragma GCC unroll 2
    for (size_t offset = 0; offset < BATCH_WINDOW_BYTES; offset += 64)
        to = put_row_starts(to, window, offset, line_end);
    batch->count = (size_t)(to - batch->starts) - 1;
    /* The lanes past the last row load from the start of the window. */
    for (size_t lane = 0; lane < LANES; lane++)
        to[lane] = 0;
}

VECTOR_PASS void decode_rows(struct batch *batch, const char *window, const struct dialect *dialect,
                             unsigned hash_shift)
{
    struct decoder decoder = decoder_for(window, dialect, hash_shift);
    size_t count = batch->count;
    struct fetcher fetcher = fetcher_for_half(window, 0, count);
    for (size_t row = 0; row < count; row += LANES) {
        fetch_ahead(&fetcher);
        decode_rows_from(batch, row, &decoder);
    }
    /* The lanes past the last row go to home 0, like pending rows. */
    store_lanes(batch->targets + count, EACH_LANE(0));
    store_lanes(batch->head_masks + count, EACH_LANE(0));
}

VECTOR_INLINE void add_value(struct quick_tally *tally, const struct batch_value *value)
{
    const __m128i to_count_and_sum =
        _mm_setr_epi16(1, TENTHS_BIAS, 0, 1 << (COUNT_SHIFT - 32), 0, 0, 0, 0);
    const __m128i to_extremes = _mm_setr_epi16(0, 0, 0, 0, 1, TENTHS_BIAS, -1, TENTHS_BIAS);
    __m128i copies = _mm_set1_epi32((int)load_u32(value)), *words = (__m128i *)tally;
    __m128i added = _mm_add_epi64(*words, _mm_madd_epi16(copies, to_count_and_sum));
    *words = _mm_max_epu32(added, _mm_madd_epi16(copies, to_extremes));
}

VECTOR_INLINE void add_rows_with(bool prefetch, struct batch *batch, const char *window,
                                 struct label *const *bases)
{
    size_t count = batch->count;
    struct fetcher fetcher = fetcher_for_half(window, 1, count);
    for (size_t first = 0; first < count; first += LANES) {
        fetch_ahead(&fetcher);
#pragma GCC unroll 16
        for (size_t lane = 0; lane < LANES; lane++) {
            size_t row = first + lane;
            if (prefetch)
                __builtin_prefetch(label_at(bases, batch->targets[row + LOOKAHEAD_ROWS]));
            struct label *label = label_at(bases, batch->targets[row]);
            uint32_t equal = equal_bytes(window + batch->starts[row], label->head);
            if (LIKELY(equal == batch->head_masks[row]))
                add_value(&label->tally, &batch->values[row]);
            else
                ((uint8_t *)batch->pending)[first / 8 + lane / 8] |= (uint8_t)(1 << lane % 8);
        }
    }
}

VECTOR_PASS void add_rows(struct batch *batch, const char *window, const struct label_cache *cache)
{
    if (cache->count > SURELY_CACHED_LABELS)
        add_rows_with(true, batch, window, cache->bases);
    else
        add_rows_with(false, batch, window, cache->bases);
}

VECTOR_INLINE bool add_one(const struct batch *batch, size_t row, const char *window,
                           struct label_cache *cache)
{
    struct text text = {window + batch->starts[row], batch->label_lengths[row]};
    if (!text.length)
        return false;
    struct label *at_home = label_at(cache->bases, batch->homes[row]);
    if (text.length > LABEL_HEAD_BYTES && text.length == at_home->length &&
        long_texts_equal(text.bytes, at_home->bytes, text.length)) {
        add_value(&at_home->tally, &batch->values[row]);
        return true;
    }
    return label_cache_add(cache, text, batch->homes[row], batch->values[row].tenths);
}

VECTOR_PASS void add_the_rest(struct batch *batch, const char *window, struct label_cache *cache)
{
    batch->pending[batch->count / 64] &= (1ULL << batch->count % 64) - 1;
    for (size_t word = 0; word * 64 < batch->count; word++) {
        for (uint64_t bits = batch->pending[word]; bits; bits &= bits - 1) {
            size_t row = word * 64 + (size_t)__builtin_ctzll(bits);
            if (add_one(batch, row, window, cache))
                bit_set_remove(batch->pending, row);
        }
    }
}

VECTOR_INLINE void read_batch(struct batch *batch, const char *window,
                              const struct dialect *dialect, struct label_cache *cache)
{
    find_rows(batch, window, dialect->line_end);
    decode_rows(batch, window, dialect, label_cache_hash_shift(cache));
    add_rows(batch, window, cache);
    add_the_rest(batch, window, cache);
}

#endif
