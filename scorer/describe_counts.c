#include "scorer/describe_counts.h"

#include "common/backoff/contexts.h"
#include "common/bit_set.h"
#include "common/cpu.h"
#include "common/progress.h"

#include <stdlib.h>

struct cutoffs cutoffs_parse(struct string_list thresholds)
{
    struct cutoffs cutoffs = {0};
    for (size_t order = 1; thresholds.count && order <= MAX_ORDER; order++) {
        const char *given = thresholds.items[min_u64(order, thresholds.count) - 1];
        char *end;
        const uint64_t threshold = strtoull(given, &end, 10);
        /* A threshold of 0 keeps even a listed word that the text lacks. */
        cutoffs.least_counts[order] = threshold ? threshold + 1 : 0;
        if (*end || threshold > MAX_COUNT ||
            cutoffs.least_counts[order] < cutoffs.least_counts[order - 1])
            fail_usage("--prune takes whole numbers that do not fall, not '%s'", given);
    }
    return cutoffs;
}

/* The counts after one context. */
struct split_tally {
    struct follower_tally kept;
    uint64_t dropped;
};

ALWAYS_INLINE struct context_weights weights_after_drops(const struct split_tally *tally,
                                                         const struct discounts *discounts)
{
    const struct context_weights kept = context_weights_of(&tally->kept, discounts);
    if (tally->dropped == 0)
        return kept;
    const double total = count_as_real(tally->kept.total + tally->dropped);
    const double taken = kept.backoff * count_as_real(tally->kept.total);
    return (struct context_weights){total, (taken + count_as_real(tally->dropped)) / total};
}

struct kept_words {
    const struct merged_model *model;
    word_id *new_ids; /* NO_WORD for a dropped word */
    word_id count;
    struct context_weights weights;
};

bool cutoffs_keep_word(const struct cutoffs *cutoffs, const struct vocabulary *vocabulary,
                       word_id word)
{
    if (word == vocabulary->start || word == vocabulary->end || word == vocabulary->unknown)
        return true;
    if (cutoffs->excluded && bit_set_has(cutoffs->excluded, word))
        return false;
    return !cutoffs->least_counts[1] ||
           vocabulary_count(vocabulary, word) >= cutoffs->least_counts[1];
}

static const struct discounts *unigram_discounts(const struct merged_model *model)
{
    return &model->totals.summary->discounts[1][ADJUSTED_COUNTS];
}

static struct kept_words keep_words(const struct merged_model *model, const struct cutoffs *cutoffs)
{
    const struct vocabulary *vocabulary = &model->vocabulary;
    struct kept_words words = {.model = model,
                               .new_ids = allocate((size_t)vocabulary->size + 1, sizeof(word_id))};
    struct split_tally tally = {0};
    for (word_id word = 1; word <= vocabulary->size; word++) {
        if (cutoffs_keep_word(cutoffs, vocabulary, word)) {
            words.new_ids[word] = ++words.count;
            follower_tally_add(&tally.kept, model->totals.continuations[word]);
        } else {
            tally.dropped += model->totals.continuations[word];
        }
    }
    words.weights = weights_after_drops(&tally, unigram_discounts(model));
    return words;
}

ALWAYS_INLINE double unigram_probability(const struct kept_words *words, word_id word)
{
    return smoothed_probability(words->model->totals.continuations[word], words->weights,
                                unigram_discounts(words->model), 1.0 / (words->count - 1));
}

void describe_words(const struct merged_model *model, const struct cutoffs *cutoffs,
                    const char *prefix, struct description_settings settings)
{
    const struct vocabulary *vocabulary = &model->vocabulary;
    struct kept_words words = keep_words(model, cutoffs);
    struct description_writer *writer = description_writer_create(prefix, settings);
    for (word_id word = 1; word <= vocabulary->size; word++) {
        if (words.new_ids[word] == NO_WORD)
            continue;
        const double probability =
            word == vocabulary->start ? 0 : unigram_probability(&words, word);
        description_writer_add(
            writer, (struct described_word){
                        vocabulary_word(vocabulary, word), vocabulary_spelling(vocabulary, word),
                        vocabulary_count(vocabulary, word), (float)probability, 0});
    }
    description_writer_commit(writer);
    free(words.new_ids);
}

struct kept_follower {
    uint64_t count; /* raw at the highest order, and adjusted below it */
    word_id word;
};

/* One order's counts, read as far as the next context in which a follower stays. */
struct order_scan {
    struct shard_reader reader;
    unsigned length; /* of the contexts */
    enum count_kind kind;
    uint64_t least_count;

    word_id words[MAX_ORDER]; /* backwards, in the new ids; NO_WORD first at the end */
    struct kept_follower *followers;
    size_t follower_count;
    uint64_t total; /* with the dropped followers */
    /* By word, after the context that was written last. The longer ones back off to these. */
    double *probabilities;
};

struct describer {
    struct kept_words words;
    const struct cutoffs *cutoffs;
    unsigned order;
    struct order_scan scans[MAX_ORDER]; /* by length */
    struct backoff_context described;
    struct context_writer *writer;
};

/* Stops after a context with a follower that stays, or else at the end of the pivot. Most contexts
 * of a pruned model go, and passing from one of those to the next takes no branch. */
ALWAYS_INLINE gram_key scan_pivot(const struct kept_words *words, struct order_scan *scan,
                                  enum key_width width)
{
    const struct vocabulary *vocabulary = &words->model->vocabulary;
    const uint64_t word_mask = ((uint64_t)1 << vocabulary->word_bits) - 1;
    const uint64_t least_count = scan->least_count;
    const bool is_raw = scan->kind == RAW_COUNTS, drops_words = words->count < vocabulary->size;
    struct shard_decoder decoder = shard_reader_begin_batch(&scan->reader, width);
    struct key_halves context = {0};
    uint64_t total = 0;
    size_t count = 0;
    do {
        const struct key_halves key = {decoder.gram.rest.low | word_mask, decoder.gram.rest.high};
        const bool is_same = ((key.low ^ context.low) | (key.high ^ context.high)) == 0;
        if ((count > 0) & !is_same)
            break;
        const struct kept_follower follower = {is_raw ? decoder.gram.count : decoder.adjusted,
                                               (word_id)(decoder.gram.rest.low & word_mask)};
        context = key;
        total = (total & -(uint64_t)is_same) + follower.count;
        scan->followers[count] = follower;
        count += (decoder.gram.count >= least_count) &
                 (!drops_words || words->new_ids[follower.word] != NO_WORD);
    } while (shard_decode_in_pivot(&scan->reader, &decoder, width));
    shard_reader_end_batch(&scan->reader, decoder);
    scan->follower_count = count;
    scan->total = total;
    return key_of_halves(context);
}

static bool has_support(const struct describer *describer, const struct order_scan *scan)
{
    const uint64_t least = describer->cutoffs->least_support;
    uint64_t support = 0;
    for (size_t i = 0; i < scan->follower_count && support < least; i++)
        if (!vocabulary_is_marker(&describer->words.model->vocabulary, scan->followers[i].word))
            support += scan->followers[i].count;
    return support >= least;
}

HOT_LOOPS static void scan_to_next_context(const struct describer *describer,
                                           struct order_scan *scan)
{
    const struct kept_words *words = &describer->words;
    const unsigned word_bits = words->model->vocabulary.word_bits;
    while (!shard_reader_at_end(&scan->reader)) {
        const word_id pivot = scan->reader.pivot;
        gram_key key = key_width_for(scan->length * word_bits) == NARROW_KEYS
                           ? scan_pivot(words, scan, NARROW_KEYS)
                           : scan_pivot(words, scan, WIDE_KEYS);
        if (scan->follower_count == 0)
            continue;
        bool stays = (scan->words[0] = words->new_ids[pivot]) != NO_WORD;
        for (unsigned i = scan->length - 1; i > 0; i--) {
            key = gram_key_drop_word(key, word_bits);
            const word_id word = gram_key_last_word(key, word_bits);
            scan->words[i] =
                words->count < words->model->vocabulary.size ? words->new_ids[word] : word;
            stays &= scan->words[i] != NO_WORD;
        }
        if (stays && has_support(describer, scan))
            return;
    }
    scan->words[0] = NO_WORD;
}

/* The suffix of an n-gram that stays does too, so the shorter context has set what this looks up.
 */
HOT_LOOPS static void write_context(struct describer *describer, struct order_scan *scan)
{
    const struct kept_words *words = &describer->words;
    const bool drops_words = words->count < words->model->vocabulary.size;
    const struct discounts *discounts =
        &words->model->totals.summary->discounts[scan->length + 1][scan->kind];
    const double *lower = scan[-1].probabilities;
    struct split_tally tally = {0};
    for (size_t i = 0; i < scan->follower_count; i++) {
        __builtin_prefetch(&lower[scan->followers[i].word]);
        follower_tally_add(&tally.kept, scan->followers[i].count);
    }
    tally.dropped = scan->total - tally.kept.total;
    const struct context_weights weights = weights_after_drops(&tally, discounts);
    struct backoff_context *described = &describer->described;
    for (size_t i = 0; i < scan->follower_count; i++) {
        const word_id word = scan->followers[i].word;
        const double probability =
            smoothed_probability(scan->followers[i].count, weights, discounts, lower[word]);
        if (scan->probabilities)
            scan->probabilities[word] = probability;
        described->followers[i] = (struct backoff_follower){
            drops_words ? words->new_ids[word] : word, (float)probability};
    }
    described->length = scan->length;
    described->weight = (float)weights.backoff;
    described->follower_count = scan->follower_count;
    memcpy(described->words, scan->words, sizeof scan->words);
    context_writer_put(describer->writer, described);
}

/* Writes all contexts of this length and longer that end in the words written last. */
static void write_longer(struct describer *describer, unsigned length)
{
    struct order_scan *scan = &describer->scans[length];
    while (scan->words[0] != NO_WORD &&
           word_ids_compare(scan->words, describer->described.words, length - 1) == 0) {
        write_context(describer, scan);
        scan_to_next_context(describer, scan);
        if (length + 1 < describer->order)
            write_longer(describer, length + 1);
        if (length == 1)
            progress_report(shard_reader_position(&scan->reader), scan->reader.bytes);
    }
}

static void open_scans(struct describer *describer, size_t ids)
{
    const struct merged_model *model = describer->words.model;
    describer->scans[0].probabilities = allocate(ids, sizeof(double));
    for (word_id word = 1; word <= model->vocabulary.size; word++)
        describer->scans[0].probabilities[word] = unigram_probability(&describer->words, word);
    for (unsigned length = 1; length < describer->order; length++) {
        struct order_scan *scan = &describer->scans[length];
        const bool is_highest = length + 1 == describer->order;
        *scan =
            (struct order_scan){.length = length,
                                .kind = is_highest ? RAW_COUNTS : ADJUSTED_COUNTS,
                                .least_count = describer->cutoffs->least_counts[length + 1],
                                .followers = allocate(ids, sizeof *scan->followers),
                                .probabilities = is_highest ? NULL : allocate(ids, sizeof(double))};
        shard_reader_open(&scan->reader, model->shards, length + 1);
        scan_to_next_context(describer, scan);
    }
}

void describe_contexts(const struct merged_model *model, const struct cutoffs *cutoffs,
                       unsigned order, const char *prefix, size_t part)
{
    const size_t ids = (size_t)model->vocabulary.size + 1;
    /* Followers cost memory only where they are touched, and long contexts have few. */
    const size_t needed_bytes =
        ids * (sizeof(word_id) + (order - 1) * sizeof(double) + sizeof(struct kept_follower) +
               sizeof(struct backoff_follower));
    if (needed_bytes > model->memory_bytes)
        vocabulary_fail_needing(&model->vocabulary, needed_bytes, model->memory_bytes);
    struct describer describer = {.words = keep_words(model, cutoffs),
                                  .cutoffs = cutoffs,
                                  .order = order,
                                  .described.followers =
                                      allocate(ids, sizeof(struct backoff_follower)),
                                  .writer = context_writer_create(prefix, part, order)};
    open_scans(&describer, ids);
    write_longer(&describer, 1);
    context_writer_commit(describer.writer);
    for (unsigned length = 1; length < order; length++) {
        shard_reader_close(&describer.scans[length].reader);
        free(describer.scans[length].followers);
        free(describer.scans[length].probabilities);
    }
    free(describer.scans[0].probabilities);
    free(describer.described.followers);
    free(describer.words.new_ids);
}
