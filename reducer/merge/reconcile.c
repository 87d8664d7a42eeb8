#include "reducer/merge/reconcile.h"

#include "common/cpu.h"
#include "common/grams/gram_merger.h"
#include "common/model/model_id.h"
#include "common/model/part_borders.h"
#include "common/model/run_files.h"
#include "common/model/shard_totals.h"
#include "reducer/merge/follower_sums.h"

#include <assert.h>
#include <stdlib.h>

/* An order below the highest, with the context that is being summed. */
struct lower_order {
    gram_key earlier_words; /* the context without its pivot */
    struct follower_sums sums;
};

enum {
    LOOK_AHEAD = 16
};

struct reconciler {
    struct vocabulary vocabulary;
    unsigned order;
    word_id pivot;
    struct lower_order lower[MAX_ORDER];       /* by order */
    struct gram_writer writers[MAX_ORDER + 1]; /* by order */
    struct shard_totals totals;
    struct part_borders borders;
    size_t part;
};

static void finish_context(struct reconciler *reconciler, unsigned order);

/* Whether the context reaches back past its sentence's start, so that it is no n-gram. */
static inline bool is_padded(gram_key earlier_words, unsigned order, unsigned word_bits)
{
    return order > MIN_ORDER && gram_key_last_word(earlier_words, word_bits) == NO_WORD;
}

/* The table that add_to_suffix() will touch is too big for the cache. */
ALWAYS_INLINE void prefetch_suffix(const struct reconciler *reconciler, unsigned order,
                                   word_id word)
{
    if (order == MIN_ORDER)
        __builtin_prefetch(&reconciler->totals.continuations[word], 1);
    else
        follower_sums_prefetch(&reconciler->lower[order - 1].sums, word);
}

/* Adds an n-gram of `order` to its suffix, which gains one distinct word before it. */
ALWAYS_INLINE void add_to_suffix(struct reconciler *reconciler, unsigned order,
                                 gram_key earlier_words, word_id word, uint64_t count, bool padded)
{
    if (order == MIN_ORDER) {
        reconciler->totals.continuations[word]++;
        return;
    }
    struct lower_order *suffix = &reconciler->lower[order - 1];
    gram_key suffix_words = gram_key_drop_word(earlier_words, reconciler->vocabulary.word_bits);
    if (order > MIN_ORDER + 1 && suffix_words != suffix->earlier_words) {
        finish_context(reconciler, order - 1);
        suffix->earlier_words = suffix_words;
    }
    follower_sums_add(&suffix->sums, word, count, !padded);
}

/* Writes a lower order's n-gram, and adds it to its own suffix. */
ALWAYS_INLINE void finish_ngram(struct reconciler *reconciler, unsigned order,
                                gram_key earlier_words, word_id word, struct follower_sum sum)
{
    const unsigned word_bits = reconciler->vocabulary.word_bits;
    const bool padded = is_padded(earlier_words, order, word_bits);
    if (!padded) {
        const word_id first_word =
            order == MIN_ORDER ? reconciler->pivot : gram_key_last_word(earlier_words, word_bits);
        /* Nothing stands before <s>, so an n-gram that starts with it keeps its count. */
        uint64_t adjusted =
            first_word == reconciler->vocabulary.start ? sum.count : sum.words_before;
        struct gram gram = {gram_key_add_word(earlier_words, word, word_bits), sum.count,
                            reconciler->pivot, 0};
        struct count_histogram *histograms = reconciler->totals.histograms[order];
        shard_writer_put_lower(&reconciler->writers[order], &gram, adjusted);
        count_histogram_add(&histograms[RAW_COUNTS], sum.count);
        count_histogram_add(&histograms[ADJUSTED_COUNTS], adjusted);
    }
    add_to_suffix(reconciler, order, earlier_words, word, sum.count, padded);
}

HOT_LOOPS static void finish_context(struct reconciler *reconciler, unsigned order)
{
    const gram_key earlier_words = reconciler->lower[order].earlier_words;
    struct follower_sums *sums = &reconciler->lower[order].sums;
    const size_t count = sums->count;
    if (count == 1) { /* most long contexts */
        const word_id word = sums->words[0];
        finish_ngram(reconciler, order, earlier_words, word, follower_sums_take(sums, word));
        sums->count = 0;
        return;
    }
    follower_sums_sort(sums);
    for (size_t i = 0; i < count; i++) {
        word_id word = sums->words[i], later = sums->words[min_u64(i + LOOK_AHEAD, count - 1)];
        follower_sums_prefetch(sums, later);
        prefetch_suffix(reconciler, order, later);
        finish_ngram(reconciler, order, earlier_words, word, follower_sums_take(sums, word));
    }
    sums->count = 0;
}

static void move_to_pivot(struct reconciler *reconciler, word_id pivot)
{
    for (unsigned order = reconciler->order - 1; order >= MIN_ORDER; order--)
        finish_context(reconciler, order);
    const size_t part = reconciler->part;
    for (unsigned order = MIN_ORDER; order <= reconciler->order; order++)
        reconciler->part =
            gram_writer_enter_part(&reconciler->writers[order], &reconciler->borders, part, pivot);
    reconciler->pivot = pivot;
}

ALWAYS_INLINE void write_highest_order(struct reconciler *reconciler, struct gram_batch batch,
                                       unsigned order, enum key_width width)
{
    const unsigned word_bits = reconciler->vocabulary.word_bits & 31;
    const word_id pivot = reconciler->pivot;
    struct gram_writer *writer = &reconciler->writers[order];
    struct gram_encoder encoder = gram_writer_begin_batch(writer, batch.count * GRAM_MAX_BYTES);
    uint64_t digest = 0;
    for (const struct gram *gram = batch.grams; gram < batch.grams + batch.count; gram++) {
        const gram_key rest = gram_key_fit(gram->rest, width);
        const uint64_t count = gram->count;
        digest += model_id_term(pivot, rest, count);
        prefetch_suffix(reconciler, order, gram_key_last_word(rest, word_bits));
        /* Long contexts end after a follower or two, too soon to ask for the next table then. */
        for (unsigned lower = order - 1; lower > MIN_ORDER; lower--)
            prefetch_suffix(reconciler, lower, gram_key_last_word(rest, word_bits));
        if (!is_padded(gram_key_shift_down(rest, word_bits, width), order, word_bits)) {
            gram_encode(&encoder, pivot, rest, count, width);
            count_histogram_add(&reconciler->totals.histograms[order][RAW_COUNTS], count);
        }
    }
    gram_writer_end_batch(writer, encoder);
    reconciler->totals.digest += digest;
}

ALWAYS_INLINE void add_batch(struct reconciler *reconciler, struct gram_batch batch, unsigned order,
                             enum key_width width)
{
    const unsigned word_bits = reconciler->vocabulary.word_bits & 31;
    write_highest_order(reconciler, batch, order, width);
    for (const struct gram *gram = batch.grams; gram < batch.grams + batch.count; gram++) {
        gram_key earlier_words = gram_key_shift_down(gram->rest, word_bits, width);
        add_to_suffix(reconciler, order, earlier_words, gram_key_last_word(gram->rest, word_bits),
                      gram->count, is_padded(earlier_words, order, word_bits));
    }
}

_Static_assert(2 * MAX_WORD_BITS < 63, "the keys of order 3 are narrow");

HOT_LOOPS static void add_highest_order(struct reconciler *reconciler, struct gram_batch batch)
{
    if (batch.grams->pivot != reconciler->pivot)
        move_to_pivot(reconciler, batch.grams->pivot);
    if (reconciler->order == 3) /* the usual order gets its own copy of the loops */
        add_batch(reconciler, batch, 3, NARROW_KEYS);
    else
        add_batch(reconciler, batch, reconciler->order, WIDE_KEYS);
}

static struct gram_run *find_runs(const struct reconcile_settings *settings, size_t run_count)
{
    struct gram_run *runs = allocate(run_count, sizeof *runs);
    size_t found = 0;
    for (size_t file = 0; file < settings->run_files.count; file++) {
        size_t count;
        struct block_section *sections =
            block_file_sections(settings->run_files.items[file], &run_grams_format, &count);
        for (size_t i = settings->shard; i < count; i += settings->shard_count, found++)
            if (found < run_count)
                runs[found].section = sections[i];
        free(sections);
    }
    if (found != run_count)
        fail_damaged(settings->maps_path, "it was made from other runs");
    return runs;
}

static struct gram_merger *open_merger(const struct reconcile_settings *settings,
                                       const struct array_file *maps, unsigned word_bits)
{
    struct gram_run *runs = find_runs(settings, maps->count);
    const size_t run_count = maps->count;
    for (size_t i = 0; i < run_count; i++) {
        struct text map = array_file_get(maps, i);
        runs[i].word_map = (const word_id *)map.bytes;
        runs[i].word_count = (word_id)(map.length / sizeof(word_id) - 1);
    }
    struct gram_shape shape = {(unsigned)settings->order - 1, word_bits, false};
    struct gram_merger *merger = gram_merger_open(runs, run_count, shape, settings->prefix);
    free(runs);
    return merger;
}

static void allocate_tables(struct reconciler *reconciler, size_t memory_bytes)
{
    word_id size = reconciler->vocabulary.size;
    size_t sums_bytes = (reconciler->order - MIN_ORDER) * follower_sums_memory_bytes(size);
    size_t needed_bytes = 2 * MERGE_MEMORY_BYTES + size * sizeof(uint32_t) + sums_bytes;
    if (needed_bytes > memory_bytes)
        vocabulary_fail_needing(&reconciler->vocabulary, needed_bytes, memory_bytes);
    reconciler->totals.word_count = size;
    reconciler->totals.continuations = allocate(size + 1, sizeof(uint32_t));
    for (unsigned order = MIN_ORDER; order < reconciler->order; order++)
        reconciler->lower[order].sums = follower_sums_create(size);
}

static void free_tables(struct reconciler *reconciler)
{
    for (unsigned order = MIN_ORDER; order < reconciler->order; order++)
        follower_sums_free(&reconciler->lower[order].sums);
    free(reconciler->totals.continuations);
}

void reconcile_shard(const struct reconcile_settings *settings)
{
    struct reconciler reconciler = {.vocabulary = vocabulary_open(settings->vocabulary_path),
                                    .order = (unsigned)settings->order,
                                    .borders = part_borders_read(settings->borders_path)};
    assert(reconciler.order >= MIN_ORDER && reconciler.order <= MAX_ORDER);
    vocabulary_check_fits_order(reconciler.vocabulary.size, reconciler.order);
    allocate_tables(&reconciler, settings->memory_bytes);
    for (unsigned order = MIN_ORDER; order <= reconciler.order; order++)
        reconciler.writers[order] = shard_writer_create(settings->prefix, order);

    struct array_file maps = array_file_open(settings->maps_path, &word_maps_format);
    struct gram_merger *merger = open_merger(settings, &maps, reconciler.vocabulary.word_bits);
    for (struct gram_batch batch; (batch = gram_merger_read(merger)).count;)
        add_highest_order(&reconciler, batch);
    move_to_pivot(&reconciler, END_OF_GRAMS);
    gram_merger_close(merger);
    array_file_close(&maps);

    struct count_histogram *highest = reconciler.totals.histograms[reconciler.order];
    highest[ADJUSTED_COUNTS] = highest[RAW_COUNTS];
    shard_totals_write(settings->prefix, &reconciler.totals);
    for (unsigned order = MIN_ORDER; order <= reconciler.order; order++)
        block_writer_commit(&reconciler.writers[order].blocks);
    free_tables(&reconciler);
    vocabulary_close(&reconciler.vocabulary);
}
