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

/* `words` is a constant in each caller, so the loops unroll; up to two words fit 64 bits. */
ALWAYS_INLINE gram_key renumber(const struct gram_run *run, gram_key local, unsigned words,
                                unsigned local_bits, unsigned merged_bits)
{
    word_id ids[MAX_ORDER - 1];
    for (unsigned i = words; i-- > 0;) {
        ids[i] = merged_id(run, gram_key_last_word(local, local_bits));
        local = words <= 2 ? (uint64_t)local >> local_bits : gram_key_drop_word(local, local_bits);
    }
    gram_key merged = 0;
    for (unsigned i = 0; i < words; i++)
        merged = words <= 2 ? (uint64_t)merged << merged_bits | ids[i]
                            : gram_key_add_word(merged, ids[i], merged_bits);
    return merged;
}

ALWAYS_INLINE void prefetch_merged_ids(const word_id *word_map, gram_key local, unsigned words,
                                       unsigned local_bits)
{
    for (unsigned i = 0; i < words; i++, local = gram_key_drop_word(local, local_bits))
        __builtin_prefetch(&word_map[gram_key_last_word(local, local_bits)]);
}

/* Decoding asks for each map entry, and renumbering comes back for them once they have arrived. */
ALWAYS_INLINE size_t decode_counts(struct merge_source *source, unsigned words_to_renumber)
{
    const struct gram_run run = source->run;
    const unsigned local_bits = bit_width(run.word_count), merged_bits = source->shape.word_bits;
    struct gram_reader *reader = &source->reader;
    struct merge_entry *end = source->batch;
    do {
        *end = (struct merge_entry){reader->gram.rest, reader->gram.count};
        prefetch_merged_ids(run.word_map, reader->gram.rest, words_to_renumber, local_bits);
        gram_reader_advance(reader);
    } while (++end < source->batch + MERGE_SOURCE_BATCH &&
             reader->gram.pivot == source->local_pivot);
    for (struct merge_entry *entry = source->batch; entry < end; entry++) {
        gram_key rest = entry->tag;
        if (words_to_renumber)
            rest = renumber(&run, rest, words_to_renumber, local_bits, merged_bits);
        entry->tag = rest << MERGE_LEAF_BITS | source->leaf;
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
        return decode_counts(source, 0);
    case 1:
        return decode_counts(source, 1);
    case 2:
        return decode_counts(source, 2);
    case 3:
        return decode_counts(source, 3);
    default:
        return decode_counts(source, 4);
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
