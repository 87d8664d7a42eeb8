#include "mapper/count/run_sort.h"

#include "common/memory.h"
#include "common/progress.h"

#include <stdlib.h>

_Static_assert(TOKENIZER_MAX_TOKENS <= 1 << 21, "three words fit in a narrow key");

/* Every function here is compiled twice, for 64-bit and for `wide`, 128-bit keys. */
struct key_layout {
    bool wide;
    unsigned word_bits, order;
};

ALWAYS_INLINE gram_key key_at(const void *keys, size_t index, struct key_layout layout)
{
    return layout.wide ? ((const gram_key *)keys)[index] : ((const uint64_t *)keys)[index];
}

ALWAYS_INLINE void set_key(void *keys, size_t index, gram_key key, struct key_layout layout)
{
    /* A bucket fills in order, but there are too many for the hardware to follow. */
    if (layout.wide) {
        __builtin_prefetch((gram_key *)keys + index + 4, 1);
        ((gram_key *)keys)[index] = key;
    } else {
        __builtin_prefetch((uint64_t *)keys + index + 8, 1);
        ((uint64_t *)keys)[index] = (uint64_t)key;
    }
}

/* Field 0 is the follower, and field `order - 1` the pivot. */
ALWAYS_INLINE word_id field_of(gram_key key, unsigned field, struct key_layout layout)
{
    unsigned shift = field * layout.word_bits;
    return gram_key_last_word(layout.wide ? key >> shift : (uint64_t)key >> shift,
                              layout.word_bits);
}

/* The first pass makes the keys as it places them, by follower. */
ALWAYS_INLINE void place_new_keys(struct token_span span, const word_id *word_of_token, void *keys,
                                  uint32_t *restrict starts, uint32_t *restrict next_sizes,
                                  struct key_layout layout)
{
    const unsigned bits = layout.word_bits;
    const gram_key as_pivot = (gram_key)1 << (layout.order - 1) * bits;
    const gram_key context_mask = ~(((gram_key)1 << bits) - 1);
    gram_key context = 0;
    for (size_t i = 0; i < span.count; i++) {
        word_id word = word_of_token[span.tokens[i]];
        uint64_t in_sentence = -(uint64_t)(span.tokens[i] > TOKEN_START);
        context &= (gram_key)in_sentence << 64 | in_sentence;
        if (LIKELY(i >= span.context_count)) {
            set_key(keys, starts[word]++, context | word, layout);
            next_sizes[field_of(context, 1, layout)]++;
        }
        context = layout.wide ? gram_key_drop_word(context, bits) : (uint64_t)context >> bits;
        context = (context & context_mask) | as_pivot * word;
    }
}

ALWAYS_INLINE void place_by_field(const void *from, void *to, size_t count, unsigned field,
                                  uint32_t *restrict starts, uint32_t *restrict next_sizes,
                                  struct key_layout layout)
{
    for (size_t i = 0; i < count; i++) {
        gram_key key = key_at(from, i, layout);
        set_key(to, starts[field_of(key, field, layout)]++, key, layout);
        if (next_sizes)
            next_sizes[field_of(key, field + 1, layout)]++;
    }
}

static void sizes_to_starts(uint32_t *buckets, word_id last_word)
{
    for (uint32_t word = 0, start = 0; word <= last_word; word++) {
        uint32_t size = buckets[word];
        buckets[word] = start;
        start += size;
    }
}

/* The last pass groups the pivots by shard. Keys without a pivot hold no n-gram, and come first.
 * Stores where each shard's keys begin, and after them where the last ends. */
static void sizes_to_starts_by_shard(uint32_t *buckets, const struct run_vocabulary *vocabulary,
                                     uint32_t *shard_starts, size_t shard_count)
{
    uint32_t *ends = shard_starts + 1;
    shard_starts[0] = buckets[NO_WORD];
    buckets[NO_WORD] = 0;
    for (word_id word = 1; word <= vocabulary->size; word++) {
        uint32_t size = buckets[word];
        buckets[word] = ends[vocabulary->shards[word]];
        ends[vocabulary->shards[word]] += size;
    }
    for (size_t shard = 0; shard < shard_count; shard++)
        ends[shard] += shard_starts[shard];
    for (word_id word = 1; word <= vocabulary->size; word++)
        buckets[word] += shard_starts[vocabulary->shards[word]];
}

/* Equal keys are counted in batches, which takes no branch on the keys. */
ALWAYS_INLINE void write_counted_keys(struct gram_writer *writer, const void *keys, size_t start,
                                      size_t end, struct key_layout layout)
{
    enum {
        BATCH = 512
    };
    const gram_key rest_mask = ((gram_key)1 << (layout.order - 1) * layout.word_bits) - 1;
    uint32_t last_of_each[BATCH];
    for (size_t at = start; start < end;) {
        size_t found = 0;
        for (size_t stop = min_u64(at + BATCH - 1, end - 1); at < stop; at++) {
            last_of_each[found] = (uint32_t)at;
            found += key_at(keys, at, layout) != key_at(keys, at + 1, layout);
        }
        if (at == end - 1)
            last_of_each[found++] = (uint32_t)at;
        for (size_t i = 0; i < found; i++) {
            gram_key key = key_at(keys, last_of_each[i], layout);
            gram_writer_put(writer, field_of(key, layout.order - 1, layout), key & rest_mask,
                            last_of_each[i] + 1 - start, 0);
            start = last_of_each[i] + 1;
        }
    }
    gram_writer_end_stream(writer);
}

ALWAYS_INLINE void sort_and_write(const struct run_sorter *sorter, struct token_span span,
                                  const struct run_vocabulary *vocabulary, bool wide)
{
    const struct key_layout layout = {wide, bit_width(vocabulary->size), sorter->order};
    const size_t count = span.count - span.context_count, words = vocabulary->size + 1;
    uint32_t *sizes_by_field = allocate(layout.order * words, sizeof *sizes_by_field);
    uint32_t *shard_starts = allocate(sorter->shard_count + 1, sizeof *shard_starts);
    uint32_t *buckets = memcpy(sizes_by_field, vocabulary->counts, words * sizeof *buckets);
    void *from = sorter->keys, *to = sorter->spare_keys;

    sizes_to_starts(buckets, vocabulary->size);
    place_new_keys(span, vocabulary->word_of_token, from, buckets, buckets + words, layout);
    for (unsigned field = 1; field + 1 < layout.order; field++) {
        buckets += words;
        sizes_to_starts(buckets, vocabulary->size);
        place_by_field(from, to, count, field, buckets, buckets + words, layout);
        void *placed = to;
        to = from;
        from = placed;
        progress_tick();
    }
    buckets += words;
    sizes_to_starts_by_shard(buckets, vocabulary, shard_starts, sorter->shard_count);
    place_by_field(from, to, count, layout.order - 1, buckets, NULL, layout);

    for (size_t shard = 0; shard < sorter->shard_count; shard++)
        write_counted_keys(&sorter->shard_writers[shard], to, shard_starts[shard],
                           shard_starts[shard + 1], layout);
    free(shard_starts);
    free(sizes_by_field);
}

void run_sort_and_write(const struct run_sorter *sorter, struct token_span span,
                        const struct run_vocabulary *vocabulary)
{
    if (run_key_bytes(sorter->order) == sizeof(gram_key))
        sort_and_write(sorter, span, vocabulary, true);
    else
        sort_and_write(sorter, span, vocabulary, false);
}
