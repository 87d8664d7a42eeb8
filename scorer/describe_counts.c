#include "scorer/describe_counts.h"

#include "common/backoff/contexts.h"
#include "common/bit_set.h"
#include "common/cpu.h"
#include "scorer/walk/context_walk.h"

#include <stdlib.h>

struct cutoffs cutoffs_parse(struct string_list thresholds)
{
    struct cutoffs cutoffs = {0};
    for (size_t order = 1; thresholds.count && order <= BACKOFF_MAX_ORDER; order++) {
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
        const double probability = word == vocabulary->start ? 0 : unigram_probability(&words, word);
        description_writer_add(writer, (struct described_word){vocabulary_word(vocabulary, word),
                                                               vocabulary_spelling(vocabulary, word),
                                                               vocabulary_count(vocabulary, word),
                                                               (float)probability, 0});
    }
    description_writer_commit(writer);
    free(words.new_ids);
}

/* Gives the followers that stay their probabilities, in both contexts. Their suffixes stay too, so
 * the shorter context has set all that this one looks up. */
ALWAYS_INLINE void keep_followers(const struct kept_words *words, struct context *context,
                                  enum count_kind kind, uint64_t least_count, struct backoff_context *described)
{
    const bool drops_words = words->count < words->model->vocabulary.size;
    struct backoff_follower *kept = described->followers;
    struct split_tally tally = {0};
    size_t count = 0;
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct follower *follower = &context->followers[i];
        const uint64_t amount = follower->counts[kind];
        const bool stays = follower->counts[RAW_COUNTS] >= least_count &&
                           (!drops_words || words->new_ids[follower->word] != NO_WORD);
        follower_tally_add(&tally.kept, stays ? amount : 0);
        tally.dropped += stays ? 0 : amount;
        kept[count].word = (word_id)i; /* its place, until the loop below */
        count += stays;
    }
    described->follower_count = count;
    if (count == 0)
        return;
    const struct discounts *discounts = context_discounts(context, kind);
    const struct context_weights weights = weights_after_drops(&tally, discounts);
    described->weight = (float)weights.backoff;
    for (size_t i = 0; i < count; i++) {
        struct follower *follower = &context->followers[kept[i].word];
        const word_id word = follower->word;
        follower->probability = smoothed_probability(
            follower->counts[kind], weights, discounts,
            context->shorter ? context_lower_probability(context, word)
                             : unigram_probability(words, word));
        if (context->places)
            context->places[word] = kept[i].word;
        kept[i] = (struct backoff_follower){drops_words ? words->new_ids[word] : word,
                                            (float)follower->probability};
    }
}

HOT_LOOPS void describe_contexts(const struct merged_model *model, const struct cutoffs *cutoffs,
                                 unsigned order, const char *prefix, size_t part)
{
    const size_t ids = (size_t)model->vocabulary.size + 1;
    const size_t own_bytes = ids * (sizeof(word_id) + sizeof(struct backoff_follower));
    if (own_bytes >= model->memory_bytes)
        vocabulary_fail_too_large(&model->vocabulary, model->memory_bytes);
    struct kept_words words = keep_words(model, cutoffs);
    struct context_writer *writer = context_writer_create(prefix, part, order);
    struct backoff_context described = {.followers = allocate(ids, sizeof *described.followers)};
    struct context_walk walk;
    context_walk_open(&walk, model, order, model->memory_bytes - own_bytes);
    /* Where a context goes, so do the longer ones that back off to it. */
    unsigned longest_possible = 1;
    for (struct context *context; (context = context_walk_next(&walk));) {
        const unsigned length = context->order - 1;
        if (length > longest_possible)
            continue;
        longest_possible = length;
        if (context->support < cutoffs->least_support)
            continue;
        keep_followers(&words, context, context->order == order ? RAW_COUNTS : ADJUSTED_COUNTS, cutoffs->least_counts[context->order], &described);
        if (described.follower_count == 0)
            continue;
        const word_id first_word =
            length == 1 ? context->pivot
                        : gram_key_last_word(context->earlier_words, model->vocabulary.word_bits);
        described.length = length;
        described.words[length - 1] = words.new_ids[first_word];
        if (described.words[length - 1] == NO_WORD)
            continue;
        context_writer_put(writer, &described);
        longest_possible++;
    }
    context_walk_close(&walk);
    context_writer_commit(writer);
    free(described.followers);
    free(words.new_ids);
}
