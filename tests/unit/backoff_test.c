/* The parts of common/backoff whose paths depend on sizes that the shell tests do not reach. */
#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/backoff/ngrams.h"
#include "common/logarithm.h"
#include "common/random.h"
#include "tests/fuzz/private_directory.h"
#include "tests/unit/check.h"

static int compare_rows(const void *a, const void *b)
{
    const struct sorted_row *one = a, *other = b;
    const int order = word_ids_compare(one->ids, other->ids, MAX_ORDER);
    return order ? order : (one->value > other->value) - (one->value < other->value);
}

static void check_sort(unsigned length, unsigned word_bits, size_t count, size_t memory_bytes)
{
    uint64_t seed = count + length;
    struct sorted_row *rows = allocate(count, sizeof *rows);
    struct ngram_sorter *sorter = ngram_sorter_create(length, word_bits, memory_bytes, "sort");
    for (size_t row = 0; row < count; row++) {
        /* A few words are common, so that keys share long beginnings, and some repeat. */
        for (unsigned i = 0; i < length; i++)
            rows[row].ids[i] =
                (word_id)(random_below(&seed, 4) ? random_below(&seed, 2) << (word_bits - 1)
                                                 : random_below(&seed, 1U << word_bits));
        rows[row].value = row;
        ngram_sorter_add(sorter, rows[row].ids, row);
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t row = 0; row < count; row++) {
        const struct sorted_row *sorted = ngram_sorter_next(sorter);
        if (!CHECK(sorted && compare_rows(sorted, &rows[row]) == 0))
            break;
    }
    CHECK(!ngram_sorter_next(sorter));
    ngram_sorter_free(sorter);
    free(rows);
}

static void rows_of_any_width_are_sorted_stably_in_memory_or_in_runs(void)
{
    static const unsigned word_bits[] = {2, 16, 21, 30};
    for (unsigned length = 1; length <= MAX_ORDER; length++)
        for (size_t i = 0; i < LENGTH_OF(word_bits); i++)
            check_sort(length, word_bits[i], i == 0 ? length - 1 : 3000, 1 << 24);
    /* The least buffer holds 16,384 short rows or 5,461 long ones, and 64 runs are merged at once.
     */
    check_sort(3, 20, 16384, 0);
    check_sort(3, 20, 16385, 0);
    check_sort(10, 30, 65 * 5461, 0);
}

enum {
    WORD_COUNT = 600
};

/* Word n is followed by the words 1 to n, so lists end on both sides of each record's end. */
static struct description write_triangle(void)
{
    struct description_writer *words =
        description_writer_create("triangle", (struct description_settings){2, 3, false, "words"});
    struct backoff_follower followers[WORD_COUNT];
    struct context_writer *parts[3];
    for (size_t part = 0; part < LENGTH_OF(parts); part++)
        parts[part] = context_writer_create("triangle", part, 2);
    for (word_id id = 1; id <= WORD_COUNT; id++) {
        char word[8];
        snprintf(word, sizeof word, "%04u", id);
        description_writer_add(
            words, (struct described_word){.word = text_of(word), .probability = 0.25F});
        followers[id - 1] = (struct backoff_follower){id, (float)id};
        context_writer_put(parts[id % 3],
                           &(struct backoff_context){1, {id}, -(float)id, id, followers, NULL});
    }
    for (size_t part = 0; part < LENGTH_OF(parts); part++)
        context_writer_commit(parts[part]);
    description_writer_commit(words);
    return description_open("triangle");
}

static void followers_of_any_number_are_read_back_and_found(void)
{
    struct description model = write_triangle();
    struct backoff_walk *walk = backoff_walk_open(&model, 2);
    for (word_id id = 1; id <= WORD_COUNT; id++) {
        const struct backoff_context *context = backoff_walk_next(walk);
        CHECK(context->words[0] == id && context->follower_count == id);
        for (word_id word = 1; word <= WORD_COUNT; word++)
            CHECK(backoff_context_probability(&model, context, word) ==
                  (word <= id ? word : id * -0.25));
    }
    CHECK(!backoff_walk_next(walk));
    backoff_walk_close(walk);

    struct ngram_reader *reader = ngram_reader_open(&model, 2, IN_TEXT_ORDER, 0, "triangle");
    for (word_id first = 1; first <= WORD_COUNT; first++) {
        for (word_id last = 1; last <= first; last++) {
            const struct backoff_ngram *ngram = ngram_reader_next(reader);
            CHECK(ngram->words[0] == first && ngram->words[1] == last &&
                  ngram->probability == (float)last);
        }
    }
    ngram_reader_close(reader);
    description_close(&model);
}

static void powers_of_ten_agree_with_the_c_library(void)
{
    for (int step = -30000; step <= 30000; step++)
        CHECK(fabs(power_of_ten(step / 100.1) / pow(10, step / 100.1) - 1) < 1e-11);
    CHECK(power_of_ten(0) == 1);
}

int main(void)
{
    enter_private_directory();
    RUN(rows_of_any_width_are_sorted_stably_in_memory_or_in_runs);
    RUN(followers_of_any_number_are_read_back_and_found);
    RUN(powers_of_ten_agree_with_the_c_library);
    leave_private_directory();
    return check_status();
}
