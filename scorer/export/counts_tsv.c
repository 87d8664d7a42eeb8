#include "scorer/export/counts_tsv.h"

#include "common/grams/gram_sorter.h"
#include "scorer/export/shard_sort.h"

struct tsv {
    struct text_writer out;
    const struct vocabulary *vocabulary;
};

static void put_line(void *context, const word_id *words, unsigned order, uint64_t count)
{
    struct tsv *tsv = context;
    struct text_writer *out = &tsv->out;
    for (unsigned i = 0; i < order; i++) {
        struct text word = vocabulary_word(tsv->vocabulary, words[i]);
        out->cursor =
            put_padded_text(text_writer_reserve(out, word.length + DECIMAL_MAX_BYTES + 2), word);
        *out->cursor++ = i + 1 < order ? ' ' : '\t';
    }
    out->cursor = put_decimal(out->cursor, count);
    *out->cursor++ = '\n';
}

static void put_unigrams(struct tsv *tsv)
{
    const struct vocabulary *vocabulary = tsv->vocabulary;
    for (word_id word = 1; word <= vocabulary->size; word++)
        if (vocabulary_count(vocabulary, word))
            put_line(tsv, &word, 1, vocabulary_count(vocabulary, word));
}

static struct gram in_text_order(const struct gram *gram, unsigned order, unsigned word_bits)
{
    word_id stored[MAX_ORDER], words[MAX_ORDER] = {0};
    gram_unpack(gram, order, word_bits, stored);
    for (unsigned i = 0; i < order; i++)
        words[i] = stored[i + 1 < order ? order - 2 - i : i];
    struct gram turned = gram_pack(words, order, word_bits);
    turned.count = gram->count;
    return turned;
}

void counts_visit_in_text_order(struct shard_set shards, unsigned order, size_t memory_bytes,
                                const char *scratch_prefix, count_visitor *visit, void *context)
{
    const unsigned word_bits = shards.vocabulary->word_bits;
    struct gram_sorter sorter =
        gram_sorter_create_scratch(scratch_prefix, (struct gram_shape){order - 1, word_bits, false},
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
            visit(context, words, order, gram->count);
        }
    }
    gram_sorter_discard(&sorter, merger);
}

void counts_tsv_write(struct shard_set shards, unsigned order, size_t memory_bytes,
                      const char *path)
{
    struct tsv tsv = {text_writer_create(path), shards.vocabulary};
    if (order < MIN_ORDER)
        put_unigrams(&tsv);
    else
        counts_visit_in_text_order(shards, order, memory_bytes, path, put_line, &tsv);
    text_writer_commit(&tsv.out);
}
