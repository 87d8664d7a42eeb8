#include "scorer/walk/suggester.h"

#include "common/bit_set.h"
#include "common/cpu.h"

#include <stdlib.h>

enum {
    MANY_FOLLOWERS_PER_PLACE = 4
};

uint64_t *suggester_barred_markers(const struct vocabulary *vocabulary)
{
    uint64_t *barred = bit_set_create(vocabulary->size);
    bit_set_add(barred, vocabulary->start);
    bit_set_add(barred, vocabulary->end);
    bit_set_add(barred, vocabulary->unknown);
    bit_set_add(barred, vocabulary->skip);
    return barred;
}

size_t suggester_memory_bytes(const struct merged_model *model, size_t limit)
{
    size_t list_bytes = ranking_memory_bytes(min_u64(limit, model->vocabulary.size));
    return model->vocabulary.size / 4 + (model->order * COUNT_KINDS + 1) * list_bytes;
}

void suggester_open(struct suggester *suggester, const struct merged_model *model, size_t limit,
                    const uint64_t *barred)
{
    word_id size = model->vocabulary.size;
    *suggester =
        (struct suggester){.barred = barred,
                           .listed = bit_set_create(size),
                           .unseen = allocate(min_u64(limit, size), sizeof *suggester->unseen),
                           .is_legacy = model->totals.summary->smoothing == SMOOTHING_LEGACY};
    for (unsigned order = 1; order <= model->order; order++)
        for (enum count_kind kind = RAW_COUNTS; kind < COUNT_KINDS; kind++)
            suggester->lists[order][kind].ranking = ranking_in(
                allocate(ranking_memory_bytes(min_u64(limit, size)), 1), min_u64(limit, size));

    /* Under the legacy rules a bigram context suggests only its own followers. */
    struct ranking *unigrams = &suggester->lists[1][ADJUSTED_COUNTS].ranking;
    for (word_id word = 1; word <= size && !suggester->is_legacy; word++)
        if (!bit_set_has(barred, word))
            ranking_offer(unigrams, word, model->totals.probabilities[word]);
    ranking_settle(unigrams);
}

void suggester_close(struct suggester *suggester)
{
    for (unsigned order = 1; order <= MAX_ORDER; order++)
        for (enum count_kind kind = RAW_COUNTS; kind < COUNT_KINDS; kind++)
            free(suggester->lists[order][kind].ranking.words);
    free(suggester->listed);
    free(suggester->unseen);
}

static void offer_followers(const struct suggester *suggester, const struct context *context,
                            enum count_kind kind, struct context_weights weights,
                            struct ranking *ranking)
{
    const struct discounts *discounts = context_discounts(context, kind);
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct follower *follower = &context->followers[i];
        double probability = smoothed_probability(follower->counts[kind], weights, discounts,
                                                  context_lower_probability(context, i));
        if (probability >= ranking->cutoff && !bit_set_has(suggester->barred, follower->word))
            ranking_offer(ranking, follower->word, probability);
    }
    ranking_settle(ranking);
}

/* The least count that could bring a word to the cutoff, if the shorter context gives it at most
 * `lower`. It errs low, by more than any rounding. */
static uint64_t least_count_to_enter(const struct ranking *ranking, struct context_weights weights,
                                     double lower)
{
    const double needed = ranking->cutoff * (1 - 1e-9) - weights.backoff * lower;
    return needed > 0 ? (uint64_t)(int64_t)(needed * weights.total) + 1 : 0;
}

/* For many followers. The shorter context's list goes first. That bounds what back-off adds to any
 * other word, so most followers are ruled out by their count alone. */
static void offer_likely_words(struct suggester *suggester, const struct context *context,
                               enum count_kind kind, const struct ranking *lower,
                               struct ranking *ranking)
{
    const struct discounts *discounts = context_discounts(context, kind);
    const struct context_weights weights = context->weights[kind];
    for (const struct ranked_word *best = lower->words; best < lower->words + lower->count;
         best++) {
        const struct follower *follower = context_find_follower(context, best->word);
        bit_set_add(suggester->listed, best->word);
        ranking_offer(ranking, best->word,
                      smoothed_probability(follower ? follower->counts[kind] : 0, weights,
                                           discounts, best->probability));
    }
    uint64_t least_count = least_count_to_enter(ranking, weights, lower->cutoff);
    const struct follower *end = context->followers + context->follower_count;
    for (const struct follower *follower = context->followers; follower < end; follower++) {
        const word_id word = follower->word;
        if (follower->counts[kind] < least_count || bit_set_has(suggester->listed, word) ||
            bit_set_has(suggester->barred, word))
            continue;
        ranking_offer(
            ranking, word,
            smoothed_probability(follower->counts[kind], weights, discounts, context->lower[word]));
        least_count = least_count_to_enter(ranking, weights, lower->cutoff);
    }
    for (size_t i = 0; i < lower->count; i++)
        bit_set_remove(suggester->listed, lower->words[i].word);
    ranking_settle(ranking);
}

/* Takes the listed followers out of the shorter context's list. One that missed the list stays in
 * and is offered again, too low, so it misses again. Returns how many words are left. */
static size_t find_unseen(struct suggester *suggester, const struct ranking *lower,
                          const struct ranking *ranking)
{
    size_t count = 0;
    for (size_t i = 0; i < ranking->count; i++)
        bit_set_add(suggester->listed, ranking->words[i].word);
    for (size_t i = 0; i < lower->count; i++) {
        suggester->unseen[count] = lower->words[i];
        count += !bit_set_has(suggester->listed, lower->words[i].word);
    }
    for (size_t i = 0; i < ranking->count; i++)
        bit_set_remove(suggester->listed, ranking->words[i].word);
    return count;
}

static void offer_unseen(struct suggester *suggester, const struct ranking *lower, double backoff,
                         struct ranking *ranking)
{
    size_t count = find_unseen(suggester, lower, ranking);
    for (size_t i = 0; i < count; i++) {
        double probability = backoff * suggester->unseen[i].probability;
        if (probability < ranking->cutoff)
            break;
        ranking_offer(ranking, suggester->unseen[i].word, probability);
    }
    ranking_settle(ranking);
}

/* The legacy rules back off to a word's score in the list, or else to its continuation share. */
static void set_legacy_probabilities(struct context *context, const struct ranking *list)
{
    const double *continuation_shares = context->model->totals.probabilities;
    for (size_t i = 0; i < context->follower_count; i++)
        context->followers[i].probability = continuation_shares[context->followers[i].word];
    for (size_t i = 0; i < list->count; i++) {
        struct follower *follower = context_find_follower(context, list->words[i].word);
        if (follower)
            follower->probability = list->words[i].probability;
    }
    context_index_followers(context);
}

HOT_LOOPS const struct ranking *suggester_rank(struct suggester *suggester, struct context *context,
                                               enum count_kind kind)
{
    if (suggester->is_legacy)
        kind = RAW_COUNTS;
    struct suggestions *list = &suggester->lists[context->order][kind];
    if (list->serial == context->serial)
        return &list->ranking;
    list->serial = context->serial;

    const struct ranking *lower = &suggester->lists[1][ADJUSTED_COUNTS].ranking;
    if (context->shorter) {
        lower = suggester_rank(suggester, context->shorter, ADJUSTED_COUNTS);
        if (!suggester->is_legacy)
            context_smooth(context->shorter);
    }
    struct context_weights weights = context_weigh(context, kind);
    ranking_clear(&list->ranking);
    if (context->follower_count > MANY_FOLLOWERS_PER_PLACE * lower->limit &&
        !suggester->is_legacy) {
        offer_likely_words(suggester, context, kind, lower, &list->ranking);
    } else {
        offer_followers(suggester, context, kind, weights, &list->ranking);
        offer_unseen(suggester, lower, weights.backoff, &list->ranking);
    }
    if (suggester->is_legacy && context->by_word)
        set_legacy_probabilities(context, &list->ranking);
    return &list->ranking;
}
