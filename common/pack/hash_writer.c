/* Writes the `fast` layout, as lib/model/hash_table.h and lib/query/hashed_scorer.c read it. A
 * table's entries are sorted by their home buckets, so it is written from front to back. */
#include "common/backoff/ngram_sorter.h"
#include "common/backoff/ngrams.h"
#include "common/pack/draft.h"
#include "lib/model/hash_table.h"

struct table_writer {
    struct hash_table table;
    struct ngram_sorter *entries;
};

static struct table_writer table_writer_create(const struct draft *draft, unsigned order,
                                               unsigned value_bytes)
{
    struct hash_table table =
        hash_table_for(order, draft->orders[order - 1].stated.count, value_bytes);
    return (struct table_writer){table, ngram_sorter_create(1, bit_width(table.home_count),
                                                            draft->sorting.memory_bytes / 2,
                                                            draft->sorting.scratch_prefix)};
}

static void table_writer_add(struct table_writer *writer, uint64_t hash, uint32_t value)
{
    word_id home = hash_home(&writer->table, hash);
    ngram_sorter_add(writer->entries, &home, (uint64_t)value << 32 | hash_fingerprint(hash));
}

static void table_writer_finish(struct table_writer *writer, struct bit_spool *out)
{
    const struct hash_table *table = &writer->table;
    const struct sorted_row *entry = ngram_sorter_next(writer->entries);
    bool was_full = false;
    for (uint32_t number = 0; number < table->home_count || was_full; number++) {
        uint8_t bucket[BUCKET_BYTES] = {0};
        if (entry && (uint64_t)entry->ids[0] + BUCKET_REACH <= number)
            fail("too many of the model's hashes are alike; use --pack-layout small");
        for (unsigned slot = 0; slot < table->slots && entry && entry->ids[0] <= number; slot++) {
            uint32_t value = (uint32_t)(entry->value >> 32);
            store_u32(bucket + 4 * slot, (uint32_t)entry->value);
            memcpy(bucket + 4 * table->slots + slot * table->value_bytes, &value,
                   table->value_bytes);
            entry = ngram_sorter_next(writer->entries);
        }
        was_full = bucket_is_full(table, bucket);
        bit_spool_put_bytes(out, bucket, sizeof bucket);
    }
    ngram_sorter_free(writer->entries);
}

static void write_word_table(struct draft *draft)
{
    const struct vocabulary *vocabulary = &draft->description->vocabulary;
    struct table_writer writer = table_writer_create(draft, 1, sizeof(spillgram_word));
    for (word_id id = 1; id <= vocabulary->size; id++)
        table_writer_add(&writer, hash_of_text(vocabulary_word(vocabulary, id)), pack_word_of(id));
    table_writer_finish(&writer, &draft->sections[SECTION_WORD_TABLE]);
}

static uint32_t value_of(struct draft *draft, unsigned length, const struct backoff_ngram *ngram)
{
    struct draft_order *order = &draft->orders[length - 1];
    uint32_t code = length == 1 ? draft_word_code(draft, ngram->words[0])
                                : quantizer_code(&order->probabilities, ngram->probability);
    if (ngram->is_context)
        code |= quantizer_code(&order->weights, ngram->weight) << order->stated.probability_bits;
    return code;
}

static uint64_t hash_of_ngram(const word_id *words, unsigned length)
{
    uint64_t hash = 0;
    while (length-- > 0)
        hash = hash_extend(hash, pack_word_of(words[length]));
    return hash;
}

/* The words' values are an array by id. */
static void write_order(struct draft *draft, unsigned length)
{
    const struct pack_order *stated = &draft->orders[length - 1].stated;
    struct bit_spool *out = &draft->orders[length - 1].sections[SECTION_VALUES];
    unsigned value_bytes = (stated->probability_bits + stated->backoff_bits + 7u) / 8;
    struct ngram_reader *reader =
        ngram_reader_open(draft->description, length, IN_CONTEXT_ORDER,
                          draft->sorting.memory_bytes / 2, draft->sorting.scratch_prefix);
    const struct backoff_ngram *ngram;
    if (length == 1) {
        while ((ngram = ngram_reader_next(reader)))
            bit_spool_put(out, value_of(draft, 1, ngram), 8 * value_bytes);
    } else {
        struct table_writer writer = table_writer_create(draft, length, value_bytes);
        while ((ngram = ngram_reader_next(reader)))
            table_writer_add(&writer, hash_of_ngram(ngram->words, length),
                             value_of(draft, length, ngram));
        table_writer_finish(&writer, out);
    }
    ngram_reader_close(reader);
}

void draft_hash_tables(struct draft *draft)
{
    if (draft->first == 0)
        write_word_table(draft);
    for (unsigned length = draft->first + 1; length <= draft->end; length++)
        write_order(draft, length);
}
