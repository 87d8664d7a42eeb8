/* The gram codec, the sorter and the merger, against qsort() and a plain sum. */
#include "common/grams/gram_sorter.h"
#include "common/memory.h"
#include "common/random.h"
#include "tests/unit/check.h"

#include <unistd.h>

static char scratch_prefix[] = "/tmp/spillgram-grams.XXXXXX";

static int compare_grams(const void *a, const void *b)
{
    const struct gram *first = a, *second = b;
    if (first->pivot != second->pivot)
        return first->pivot < second->pivot ? -1 : 1;
    return (first->rest > second->rest) - (first->rest < second->rest);
}

/* Words come from a few values spread over all their bits, so keys both repeat and are wide. */
static struct gram random_gram(uint64_t *seed, struct gram_shape shape, word_id last_word)
{
    word_id words[MAX_ORDER], largest = (word_id)min_u64(MAX_WORDS, (1U << shape.word_bits) - 1);
    for (unsigned i = 0; i <= shape.rest_words; i++)
        words[i] = largest - random_below(seed, 4) * (largest / 4);
    if (shape.rest_words)
        words[shape.rest_words] = last_word;
    struct gram gram = gram_pack(words, shape.rest_words + 1, shape.word_bits);
    gram.count = random_next(seed) >> (20 + random_below(seed, 44));
    return gram;
}

static size_t sort_and_sum(struct gram *grams, size_t count)
{
    size_t distinct = 0;
    qsort(grams, count, sizeof *grams, compare_grams);
    for (size_t i = 0; i < count; i++) {
        if (distinct && compare_grams(&grams[distinct - 1], &grams[i]) == 0)
            grams[distinct - 1].count += grams[i].count;
        else
            grams[distinct++] = grams[i];
    }
    return distinct;
}

static void check_sorted_sums(uint64_t *seed, struct gram_shape shape, size_t grams_per_run)
{
    enum {
        COUNT = 3000
    };
    static struct gram expected[COUNT];
    struct gram_sorter sorter =
        gram_sorter_create_scratch(scratch_prefix, shape, grams_per_run * 2 * sizeof(struct gram));
    for (word_id i = 0; i < COUNT; i++) {
        expected[i] = random_gram(seed, shape, 1 + i / 200);
        gram_sorter_add(&sorter, expected[i], NULL);
    }
    size_t distinct = sort_and_sum(expected, COUNT), found = 0;
    struct gram_merger *merger = gram_sorter_read_back(&sorter);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;)
        for (size_t i = 0; i < batch.count && CHECK(found < distinct); i++, found++)
            CHECK(compare_grams(&batch.grams[i], &expected[found]) == 0 &&
                  batch.grams[i].count == expected[found].count);
    CHECK(found == distinct);
    gram_sorter_discard(&sorter, merger);
}

static void keys_of_any_width_and_counts_past_32_bits_merge_in_one_pass_or_several(void)
{
    static const unsigned widths[] = {4, 19, 28, 29, MAX_WORD_BITS};
    uint64_t seed = 1;
    for (unsigned words = 0; words < MAX_ORDER; words++)
        for (size_t i = 0; i < LENGTH_OF(widths); i++) {
            unsigned bits = (unsigned)min_u64(widths[i], MAX_REST_BITS / max_u64(words, 1));
            check_sorted_sums(&seed, (struct gram_shape){words, bits, false}, i % 2 ? 17 : 900);
        }
}

static void payloads_stay_with_their_keys_even_when_longer_than_a_block(void)
{
    enum {
        COUNT = 500,
        LONGEST = 2 * BLOCK_BYTES
    };
    static uint8_t payload[LONGEST];
    struct gram_sorter sorter =
        gram_sorter_create_scratch(scratch_prefix, (struct gram_shape){0, 10, true}, LONGEST + 99);
    for (word_id i = 0; i < COUNT; i++) {
        word_id word = 1 + i * 7 % COUNT;
        size_t length = word % 3 ? word % 50 : LONGEST - word;
        memset(payload, (uint8_t)word, length);
        gram_sorter_add(&sorter, (struct gram){.pivot = word, .count = length}, payload);
    }
    struct gram_merger *merger = gram_sorter_read_back(&sorter);
    word_id word = 1;
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count; word++) {
        size_t length = word % 3 ? word % 50 : LONGEST - word;
        CHECK(batch.count == 1 && batch.grams->pivot == word && batch.grams->count == length);
        CHECK(memcmp(batch.payloads, memset(payload, (uint8_t)word, length), length) == 0);
    }
    CHECK(word == COUNT + 1);
    gram_sorter_discard(&sorter, merger);
}

int main(void)
{
    close(mkstemp(scratch_prefix));
    RUN(keys_of_any_width_and_counts_past_32_bits_merge_in_one_pass_or_several);
    RUN(payloads_stay_with_their_keys_even_when_longer_than_a_block);
    unlink(scratch_prefix);
    return check_status();
}
