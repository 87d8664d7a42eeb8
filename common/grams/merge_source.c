#include "common/grams/merge_source.h"

#include "common/cpu.h"
#include "common/fail.h"
#include "common/memory.h"

#include <stdlib.h>

static inline word_id merged_id(const struct gram_run *run, word_id word)
{
    if (UNLIKELY(word > run->word_count))
        fail_damaged(run->section.path, "it does not fit the vocabulary");
    return run->word_map[word];
}

static void note_next_pivot(struct merge_source *source)
{
    word_id pivot = source->reader.gram.pivot;
    bool is_local = source->run.word_map && pivot != END_OF_GRAMS;
    source->pivot = is_local ? merged_id(&source->run, pivot) : pivot;
}

void merge_source_open(struct merge_source *source, const struct gram_run *run,
                       struct gram_shape shape)
{
    source->run = *run;
    source->shape = shape;
    source->reader = (struct gram_reader){.blocks = block_reader_open(run->section)};
    gram_reader_advance(&source->reader);
    note_next_pivot(source);
}

void merge_source_start_pivot(struct merge_source *source, unsigned leaf)
{
    source->leaf = leaf;
    source->local_pivot = source->reader.gram.pivot;
    merge_source_refill(source);
}

/* Up to order 5, `words` and `width` are constants in each caller, so the loops unroll. */
ALWAYS_INLINE gram_key renumber(const struct gram_run *run, gram_key local, unsigned words,
                                unsigned local_bits, unsigned merged_bits, enum key_width width)
{
    word_id ids[MAX_ORDER - 1];
#pragma GCC unroll 4
    for (unsigned i = 0; i < words; i++, local = gram_key_shift_down(local, local_bits, width))
        ids[words - 1 - i] = merged_id(run, gram_key_last_word(local, local_bits));
    gram_key merged = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < words; i++)
        merged = gram_key_shift_up(merged, merged_bits, width) | ids[i];
    return merged;
}

ALWAYS_INLINE void prefetch_merged_ids(const word_id *word_map, gram_key local, unsigned words,
                                       unsigned local_bits, enum key_width width)
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < words; i++, local = gram_key_shift_down(local, local_bits, width))
        __builtin_prefetch(&word_map[gram_key_last_word(local, local_bits)]);
}

/* Decoding asks for each map entry, and renumbering comes back for them once they have arrived. */
ALWAYS_INLINE size_t decode_counts(struct merge_source *source, unsigned words_to_renumber,
                                   enum key_width width)
{
    const struct gram_run run = source->run;
    /* The masks tell the compiler that these shifts are short. */
    const unsigned local_bits = bit_width(run.word_count) & 31;
    const unsigned merged_bits = source->shape.word_bits & 31, leaf = source->leaf;
    struct gram_decoder decoder = gram_reader_begin_batch(&source->reader, width);
    struct merge_entry *end = source->batch;
    for (;; gram_decode(&decoder, width)) {
        gram_key rest = width == NARROW_KEYS ? decoder.rest.low : key_of_halves(decoder.rest);
        *end++ = (struct merge_entry){rest, decoder.count};
        prefetch_merged_ids(run.word_map, rest, words_to_renumber, local_bits, width);
        if (end == source->batch + MERGE_SOURCE_BATCH || !gram_decoder_has_next(&decoder))
            break;
    }
    gram_reader_end_batch(&source->reader, decoder);
    gram_reader_advance(&source->reader);
    for (struct merge_entry *entry = source->batch; entry < end; entry++) {
        gram_key rest = entry->tag;
        if (words_to_renumber)
            rest = renumber(&run, rest, words_to_renumber, local_bits, merged_bits, width);
        entry->tag = gram_key_shift_up(rest, MERGE_LEAF_BITS, width) | leaf;
    }
    return (size_t)(end - source->batch);
}

/* One at a time, and copied, because reading ahead may replace the block that holds it. */
static size_t decode_payload(struct merge_source *source)
{
    struct gram_reader *reader = &source->reader;
    size_t length = reader->gram.count;
    if ((ptrdiff_t)length > reader->blocks.limit - reader->blocks.cursor)
        fail_damaged(source->run.section.path, "a record runs past its block");
    if (length >= source->payload_capacity)
        source->payload = grow_array(source->payload, &source->payload_capacity, length + 1, 1);
    memcpy(source->payload, reader->blocks.cursor, length);
    reader->blocks.cursor += length;
    source->batch[0] =
        (struct merge_entry){reader->gram.rest << MERGE_LEAF_BITS | source->leaf, length};
    gram_reader_advance(reader);
    return 1;
}

HOT_LOOPS static size_t decode_batch(struct merge_source *source)
{
    if (source->shape.has_payloads)
        return decode_payload(source);
    switch (source->run.word_map ? source->shape.rest_words : 0) {
    case 0:
        return decode_counts(source, 0, WIDE_KEYS);
    case 1:
        return decode_counts(source, 1, NARROW_KEYS);
    case 2:
        return merge_tag_width(source->shape) == NARROW_KEYS ? decode_counts(source, 2, NARROW_KEYS)
                                                             : decode_counts(source, 2, WIDE_KEYS);
    case 3:
        return decode_counts(source, 3, WIDE_KEYS);
    case 4:
        return decode_counts(source, 4, WIDE_KEYS);
    default:
        return decode_counts(source, source->shape.rest_words, WIDE_KEYS);
    }
}

void merge_source_refill(struct merge_source *source)
{
    source->next = source->batch;
    if (source->reader.gram.pivot == source->local_pivot) {
        source->end = source->batch + decode_batch(source);
    } else {
        source->batch[0].tag = MERGE_EXHAUSTED;
        note_next_pivot(source);
    }
}

void merge_source_close(struct merge_source *source)
{
    block_reader_close(&source->reader.blocks);
    free(source->payload);
}
