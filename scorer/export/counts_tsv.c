#include "scorer/export/counts_tsv.h"

#include "common/grams/gram_sorter.h"
#include "scorer/export/shard_sort.h"

static void put_line(struct text_writer *out, const struct vocabulary *vocabulary,
                     const word_id *words, unsigned order, uint64_t count)
{
    for (unsigned i = 0; i < order; i++) {
        struct text word = vocabulary_word(vocabulary, words[i]);
        out->cursor =
            put_padded_text(text_writer_reserve(out, word.length + DECIMAL_MAX_BYTES + 2), word);
        *out->cursor++ = i + 1 < order ? ' ' : '\t';
    }
    out->cursor = put_decimal(out->cursor, count);
    *out->cursor++ = '\n';
}

static void put_unigrams(struct text_writer *out, const struct vocabulary *vocabulary)
{
    for (word_id word = 1; word <= vocabulary->size; word++)
        if (vocabulary_count(vocabulary, word))
            put_line(out, vocabulary, &word, 1, vocabulary_count(vocabulary, word));
}

static struct gram in_text_order(const struct gram *gram, unsigned order, unsigned word_bits)
{
    word_id stored[MAX_ORDER], words[MAX_ORDER];
    gram_unpack(gram, order, word_bits, stored);
    for (unsigned i = 0; i < order; i++)
        words[i] = stored[i + 1 < order ? order - 2 - i : i];
    struct gram turned = gram_pack(words, order, word_bits);
    turned.count = gram->count;
    return turned;
}

static void put_longer_grams(struct text_writer *out, struct shard_set shards, unsigned order,
                             size_t memory_bytes)
{
    const unsigned word_bits = shards.vocabulary->word_bits;
    struct gram_sorter sorter = gram_sorter_create_scratch(
        out->file->path, (struct gram_shape){order - 1, word_bits, false},
        shard_sort_budget(shards, memory_bytes));
    struct shard_reader reader;
    for (shard_reader_open(&reader, shards, order); !shard_reader_at_end(&reader);
         shard_reader_advance(&reader))
        gram_sorter_add(&sorter, in_text_order(&reader.stream.gram, order, word_bits), NULL);
    shard_reader_close(&reader);

    struct gram_merger *merger = gram_sorter_read_back(&sorter);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;) {
        for (const struct gram *gram = batch.grams; gram < batch.grams + batch.count; gram++) {
            word_id words[MAX_ORDER];
            gram_unpack(gram, order, word_bits, words);
            put_line(out, shards.vocabulary, words, order, gram->count);
        }
    }
    gram_sorter_discard(&sorter, merger);
}

void counts_tsv_write(struct shard_set shards, unsigned order, size_t memory_bytes,
                      const char *path)
{
    struct text_writer out = text_writer_create(path);
    if (order < MIN_ORDER)
        put_unigrams(&out, shards.vocabulary);
    else
        put_longer_grams(&out, shards, order, memory_bytes);
    text_writer_commit(&out);
}
