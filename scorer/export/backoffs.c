#include "scorer/export/backoffs.h"

#include "common/cpu.h"
#include "common/grams/gram_sorter.h"
#include "scorer/export/shard_sort.h"

/* Fresh pages cost more than the few runs that this adds for each shard. */
enum {
    SORT_BYTES = 128 << 20
};

static const struct block_format backoffs_format = {"BOFF", 1};

/* From the context as the longer n-grams are sorted by it, to the same words as an n-gram. */
static struct gram context_as_gram(word_id last_word, gram_key earlier_words, unsigned order,
                                   unsigned word_bits)
{
    if (order == 1)
        return (struct gram){.pivot = last_word};
    unsigned below_pivot_bits = (order - 2) * word_bits;
    gram_key below_pivot = earlier_words & (((gram_key)1 << below_pivot_bits) - 1);
    return (struct gram){.pivot = (word_id)(earlier_words >> below_pivot_bits),
                         .rest = gram_key_add_word(below_pivot, last_word, word_bits)};
}

/* Tallies the followers of the reader's context, and moves to the next context. */
ALWAYS_INLINE struct follower_tally tally_context(struct shard_reader *reader, gram_key end,
                                                  enum key_width width)
{
    const struct key_halves end_halves = key_halves_of(end, width);
    struct follower_tally tally = {0};
    struct shard_decoder decoder = shard_reader_begin_batch(reader, width);
    do
        follower_tally_add(&tally, decoder.adjusted);
    while (shard_decode_in_pivot(reader, &decoder, width) &&
           key_halves_less(decoder.gram.rest, end_halves, width));
    shard_reader_end_batch(reader, decoder);
    return tally;
}

HOT_LOOPS void backoffs_write(const struct merged_model *model, unsigned order, const char *path)
{
    const unsigned word_bits = model->vocabulary.word_bits;
    const struct discounts *discounts =
        &model->totals.summary->discounts[order + 1][ADJUSTED_COUNTS];
    struct gram_sorter sorter = gram_sorter_create(
        path, &backoffs_format, (struct gram_shape){order - 1, word_bits, false},
        min_u64(shard_sort_budget(model->shards, model->memory_bytes), SORT_BYTES));
    sorter.borders = model->borders;
    struct shard_reader longer;
    for (shard_reader_open(&longer, model->shards, order + 1); !shard_reader_at_end(&longer);) {
        word_id pivot = longer.pivot;
        gram_key earlier_words = gram_key_drop_word(longer.stream.gram.rest, word_bits);
        gram_key end = gram_key_add_word(earlier_words + 1, NO_WORD, word_bits);
        struct follower_tally tally = key_width_for(order * word_bits) == NARROW_KEYS
                                          ? tally_context(&longer, end, NARROW_KEYS)
                                          : tally_context(&longer, end, WIDE_KEYS);
        float weight = (float)context_weights_of(&tally, discounts).backoff;
        struct gram gram = context_as_gram(pivot, earlier_words, order, word_bits);
        gram.count = load_u32(&weight);
        gram_sorter_add(&sorter, gram, NULL);
    }
    shard_reader_close(&longer);
    gram_sorter_commit(&sorter);
}

struct backoff_reader backoff_reader_open(const struct merged_model *model, unsigned order,
                                          struct string_list paths, const char *scratch_prefix)
{
    const size_t count = paths.count / (model->order - 1);
    if (paths.count % (model->order - 1))
        fail_usage("--backoffs needs as many files for each of %u orders", model->order - 1);
    struct gram_shape shape = {order - 1, model->vocabulary.word_bits, false};
    struct gram_merger *merger =
        gram_merger_open_part(paths.items + (order - 1) * count, count, &backoffs_format, shape,
                              scratch_prefix, model->shards.part, model->borders.count);
    return (struct backoff_reader){merger, gram_merger_read(merger)};
}

void backoff_reader_close(struct backoff_reader *reader)
{
    gram_merger_close(reader->merger);
}
