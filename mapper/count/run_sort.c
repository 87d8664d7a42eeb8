#include "mapper/count/run_sort.h"

#include "common/cpu.h"
#include "common/memory.h"
#include "common/model/vocabulary.h"
#include "common/progress.h"

#include <stdlib.h>

enum {
    MAX_DIGIT_BITS = 12,
    LOOK_AHEAD_TOKENS = 32,
    COUNTING_BATCH = 256,
};

_Static_assert(TOKENIZER_MAX_TOKENS <= 1 << (64 - BUCKET_PIVOT_BITS) / 2, "order 3 is narrow");

/* A key is the pivot's place in its bucket, then the gram's rest. Every function here is compiled
 * for each width. */
struct key_layout {
    enum key_width width;
    unsigned word_bits, rest_bits;
};

ALWAYS_INLINE gram_key key_at(const void *keys, size_t index, struct key_layout layout)
{
    return layout.width == WIDE_KEYS ? ((const gram_key *)keys)[index]
                                     : ((const uint64_t *)keys)[index];
}

ALWAYS_INLINE void *key_address(void *keys, size_t index, struct key_layout layout)
{
    return (char *)keys + index * (layout.width == WIDE_KEYS ? sizeof(gram_key) : sizeof(uint64_t));
}

ALWAYS_INLINE void set_key(void *keys, size_t index, gram_key key, struct key_layout layout)
{
    if (layout.width == WIDE_KEYS)
        ((gram_key *)keys)[index] = key;
    else
        ((uint64_t *)keys)[index] = (uint64_t)key;
}

ALWAYS_INLINE gram_key shift_down(gram_key key, unsigned bits, struct key_layout layout)
{
    return gram_key_shift_down(key, bits, layout.width);
}

/* Leaves each bucket's end in `ends`. */
ALWAYS_INLINE void deal_keys(struct token_span span, const struct token_place *places, void *keys,
                             uint32_t *restrict ends, struct key_layout layout)
{
    const gram_key as_pivot = gram_key_shift_up(1, layout.rest_bits, layout.width);
    const gram_key as_nearest_word = shift_down(as_pivot, layout.word_bits, layout);
    const gram_key earlier_words_mask =
        gram_key_fit(as_pivot - ((gram_key)1 << layout.word_bits), layout.width);
    struct token_place pivot = {NO_WORD, 0, 0};
    gram_key earlier_words = 0;
    for (size_t i = 0; i < span.count; i++) {
        if (LIKELY(i + LOOK_AHEAD_TOKENS < span.count))
            __builtin_prefetch(&places[span.tokens[i + LOOK_AHEAD_TOKENS]]);
        struct token_place next = places[span.tokens[i]];
        if (UNLIKELY(span.tokens[i] <= TOKEN_START)) {
            earlier_words = 0;
        } else {
            if (LIKELY(pivot.word != NO_WORD && i >= span.context_count)) {
                uint32_t index = ends[pivot.bucket]++;
                set_key(keys, index, as_pivot * pivot.pivot_in_bucket | earlier_words | next.word,
                        layout);
                /* A bucket fills in order, but there are too many for the hardware to follow. */
                __builtin_prefetch(key_address(keys, index + 16, layout), 1);
            }
            /* Shift first: a narrow key has no room for a whole word above its rest. */
            earlier_words = shift_down(earlier_words, layout.word_bits, layout);
            earlier_words = (as_nearest_word * pivot.word | earlier_words) & earlier_words_mask;
        }
        pivot = next;
    }
}

static void sizes_to_starts(uint32_t *sizes, size_t count)
{
    uint32_t start = 0;
#pragma GCC unroll 4
    for (size_t digit = 0; digit < count; digit++) {
        uint32_t size = sizes[digit];
        sizes[digit] = start;
        start += size;
    }
}

/* Moves each key to its digit's place, and tallies the next digit in `next_sizes` if given. */
ALWAYS_INLINE void scatter_keys(const void *from, void *to, size_t count, unsigned shift,
                                unsigned bits, uint32_t *restrict starts,
                                uint32_t *restrict next_sizes, struct key_layout layout)
{
    const size_t mask = ((size_t)1 << bits) - 1;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        gram_key key = key_at(from, i, layout);
        size_t two_digits = (size_t)shift_down(key, shift, layout);
        set_key(to, starts[two_digits & mask]++, key, layout);
        if (next_sizes)
            next_sizes[two_digits >> bits & mask]++;
    }
}

/* Least digit first; each pass also tallies the next digit. Returns where the result is. */
ALWAYS_INLINE const void *sort_bucket(void *from, void *to, size_t count, unsigned key_bits,
                                      struct key_layout layout)
{
    const unsigned widest = (unsigned)min_u64(MAX_DIGIT_BITS, bit_width(count) + 2);
    const unsigned passes = (unsigned)max_u64((key_bits + widest - 1) / widest, 1);
    const unsigned bits = (key_bits + passes - 1) / passes;
    const size_t digits = (size_t)1 << bits, mask = digits - 1;
    uint32_t tallies[2][1 << MAX_DIGIT_BITS];
    memset(tallies[0], 0, digits * sizeof **tallies);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        tallies[0][(size_t)key_at(from, i, layout) & mask]++;
    for (unsigned pass = 0; pass < passes; pass++) {
        uint32_t *starts = tallies[pass % 2], *next_sizes = tallies[1 - pass % 2];
        sizes_to_starts(starts, digits);
        if (pass + 1 < passes) {
            memset(next_sizes, 0, digits * sizeof *next_sizes);
            scatter_keys(from, to, count, pass * bits, bits, starts, next_sizes, layout);
        } else {
            scatter_keys(from, to, count, pass * bits, bits, starts, NULL, layout);
        }
        void *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

/* Equal keys are counted in batches, which takes no branch on the keys. */
ALWAYS_INLINE void write_counted_keys(struct gram_writer *writer, const void *keys, size_t count,
                                      const word_id *pivots, struct key_layout layout)
{
    const gram_key rest_mask = gram_key_fit(((gram_key)1 << layout.rest_bits) - 1, layout.width);
    uint32_t last_of_each[COUNTING_BATCH];
    for (size_t at = 0, written = 0; written < count;) {
        size_t found = 0, stop = min_u64(at + COUNTING_BATCH - 1, count - 1);
#pragma GCC unroll 4
        for (; at < stop; at++) {
            last_of_each[found] = (uint32_t)at;
            found += key_at(keys, at, layout) != key_at(keys, at + 1, layout);
        }
        if (at == count - 1)
            last_of_each[found++] = (uint32_t)at;
        struct gram_encoder encoder = gram_writer_begin_batch(writer, found * GRAM_MAX_BYTES);
        for (size_t i = 0; i < found; i++) {
            gram_key key = key_at(keys, last_of_each[i], layout);
            word_id pivot = pivots[(size_t)shift_down(key, layout.rest_bits, layout)];
            size_t end = (size_t)last_of_each[i] + 1;
            gram_encode(&encoder, pivot, key & rest_mask, end - written, layout.width);
            written = end;
        }
        gram_writer_end_batch(writer, encoder);
    }
}

ALWAYS_INLINE void sort_and_write(const struct run_sorter *sorter, struct token_span span,
                                  const struct run_buckets *plan, struct key_layout layout)
{
    uint32_t *ends = allocate(plan->count, sizeof *ends);
    for (size_t i = 0; i < plan->count; i++)
        ends[i] = plan->buckets[i].start;
    deal_keys(span, plan->places, sorter->keys, ends, layout);
    for (size_t shard = 0, i = 0; shard < sorter->shard_count; shard++) {
        struct gram_writer *writer = &sorter->writers[shard % sorter->writer_count];
        for (; i < plan->count && plan->buckets[i].shard == shard; i++) {
            const struct run_bucket *bucket = &plan->buckets[i];
            size_t count = ends[i] - bucket->start;
            const void *sorted =
                sort_bucket(key_address(sorter->keys, bucket->start, layout), sorter->spare_keys,
                            count, layout.rest_bits + bit_width(bucket->pivot_count - 1), layout);
            write_counted_keys(writer, sorted, count, plan->pivots + bucket->first_pivot, layout);
            progress_tick();
        }
        gram_writer_end_stream(writer);
    }
    free(ends);
}

HOT_LOOPS void run_sort_and_write(const struct run_sorter *sorter, struct token_span span,
                                  const struct run_vocabulary *vocabulary)
{
    vocabulary_check_fits_order(vocabulary->size, sorter->order);
    unsigned word_bits = bit_width(vocabulary->size), rest_bits = (sorter->order - 1) * word_bits;
    struct run_buckets plan =
        run_buckets_plan(vocabulary, span, sorter->shard_count,
                         (unsigned)min_u64(BUCKET_PIVOT_BITS, 128 - rest_bits));
    if (rest_bits + BUCKET_PIVOT_BITS > 64)
        sort_and_write(sorter, span, &plan, (struct key_layout){WIDE_KEYS, word_bits, rest_bits});
    else
        sort_and_write(sorter, span, &plan, (struct key_layout){NARROW_KEYS, word_bits, rest_bits});
    run_buckets_free(&plan);
}
