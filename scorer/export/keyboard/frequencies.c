#include "scorer/export/keyboard/frequencies.h"

#include "common/backoff/contexts.h"
#include "common/bit_set.h"
#include "common/logarithm.h"
#include "lib/model/ranking.h"

#include <stdlib.h>

enum {
    CERTAIN = 255,
    SHOWN_SUGGESTIONS = 3,
    /* Pairs are ranked by their share of the text, in this many steps down from all of it. */
    RARITIES = 4096,
    RARITIES_PER_NAT = 128,
};

/* The engine weighs `f` against a large fixed cost for completing a word. The scale that AOSP
 * documents, 7.2 steps, is too flat for a likely completion to beat a short word on nearby keys. */
static const double STEPS_PER_NAT = 16;
/* The engine backs off with no penalty, so a word's own frequency includes one. */
static const double BACKOFF_WEIGHT = 0.25;
/* A follower that is not shown at once helps only after a letter has been typed. */
static const double WORTH_OF_A_LATER_FOLLOWER = 0.25;

struct bigram_chooser {
    const struct listed_words *words;
    struct ranking unigrams, followers;
    struct backoff_walk *walk;
    const struct backoff_context *context;
    struct bigram *bigrams;
    uint64_t places[RARITIES]; /* how many more pairs of each rarity may stay */
};

static uint8_t frequency_of(double probability)
{
    if (probability < 1e-99)
        return LEAST_FREQUENCY;
    const double frequency = round(CERTAIN + STEPS_PER_NAT * natural_logarithm(probability));
    return (uint8_t)fmax(LEAST_FREQUENCY, fmin(frequency, CERTAIN));
}

static double share_of_word(const struct listed_words *words, word_id word)
{
    return (double)vocabulary_count(&words->model.vocabulary, word) /
           (double)max_u64(words->total, 1);
}

uint8_t frequency_of_word(const struct listed_words *words, word_id word)
{
    return frequency_of(BACKOFF_WEIGHT * share_of_word(words, word));
}

static struct ranking create_ranking(size_t limit)
{
    return ranking_in(allocate(ranking_memory_bytes(limit), 1), limit);
}

/* The best words after a context are among its followers and, for the first places, the best of all
 * unigrams. */
static void rank_followers(struct bigram_chooser *chooser)
{
    const struct backoff_context *context = chooser->context;
    struct ranking *best = &chooser->followers;
    for (size_t i = 0; i < context->follower_count; i++)
        if (bit_set_has(chooser->words->listed, context->followers[i].word))
            ranking_offer(best, context->followers[i].word, context->followers[i].probability);
    for (size_t i = 0; i < chooser->unigrams.count; i++) {
        const struct ranked_word unigram = chooser->unigrams.words[i];
        if (!backoff_context_find(context, unigram.word))
            ranking_offer(best, unigram.word, context->weight * unigram.probability);
    }
    ranking_settle(best);
}

/* The compiler stores a bigram as a step up from its target's own frequency, so a follower that
 * the context makes no likelier needs none. But the engine predicts only from bigrams, so the first
 * few stay in any case. Leaves those that stay in `followers`. */
static void find_followers(struct bigram_chooser *chooser, word_id word)
{
    struct ranking *best = &chooser->followers;
    ranking_clear(best);
    while (chooser->context && chooser->context->words[0] < word)
        chooser->context = backoff_walk_next(chooser->walk);
    if (!chooser->context || chooser->context->words[0] != word)
        return;
    rank_followers(chooser);
    size_t kept = 0;
    for (size_t i = 0; i < best->count; i++)
        if (i < SHOWN_SUGGESTIONS || frequency_of(best->words[i].probability) >
                                         frequency_of_word(chooser->words, best->words[i].word))
            best->words[kept++] = best->words[i];
    best->count = kept;
}

static size_t rarity_of(const struct bigram_chooser *chooser, word_id word, size_t rank)
{
    const double worth = rank < SHOWN_SUGGESTIONS ? 1 : WORTH_OF_A_LATER_FOLLOWER;
    const double share =
        share_of_word(chooser->words, word) * chooser->followers.words[rank].probability * worth;
    return (size_t)fmax(
        0, fmin(-natural_logarithm(fmax(share, 1e-99)) * RARITIES_PER_NAT, RARITIES - 1));
}

static void start_walk(struct bigram_chooser *chooser)
{
    const struct description *model = &chooser->words->model;
    chooser->walk = backoff_walk_open(model, model->settings.order > 1 ? 2 : 1);
    chooser->context = backoff_walk_next(chooser->walk);
}

static void share_out_places(struct bigram_chooser *chooser, uint64_t places_left)
{
    start_walk(chooser);
    for (word_id word = 1; word <= chooser->words->model.vocabulary.size; word++) {
        if (!listed_words_is_known(chooser->words, word))
            continue;
        find_followers(chooser, word);
        for (size_t rank = 0; rank < chooser->followers.count; rank++)
            chooser->places[rarity_of(chooser, word, rank)]++;
    }
    backoff_walk_close(chooser->walk);
    for (size_t rarity = 0; rarity < RARITIES; rarity++) {
        chooser->places[rarity] = min_u64(chooser->places[rarity], places_left);
        places_left -= chooser->places[rarity];
    }
}

struct bigram_chooser *bigram_chooser_open(const struct listed_words *words,
                                           struct bigram_limits limits)
{
    const struct description *model = &words->model;
    const size_t limit = min_u64(limits.max_followers, model->vocabulary.size);
    struct bigram_chooser *chooser = allocate(1, sizeof *chooser);
    chooser->words = words;
    chooser->unigrams = create_ranking(SHOWN_SUGGESTIONS);
    chooser->followers = create_ranking(limit);
    chooser->bigrams = allocate(limit, sizeof *chooser->bigrams);
    for (word_id word = 1; word <= model->vocabulary.size; word++)
        if (bit_set_has(words->listed, word))
            ranking_offer(&chooser->unigrams, word, model->probabilities[word]);
    ranking_settle(&chooser->unigrams);
    share_out_places(chooser, limits.max_bigrams);
    start_walk(chooser);
    return chooser;
}

size_t bigram_chooser_next(struct bigram_chooser *chooser, word_id word,
                           const struct bigram **bigrams)
{
    size_t count = 0;
    find_followers(chooser, word);
    for (size_t rank = 0; rank < chooser->followers.count; rank++) {
        uint64_t *places = &chooser->places[rarity_of(chooser, word, rank)];
        if (*places == 0)
            break;
        --*places;
        const struct ranked_word follower = chooser->followers.words[rank];
        const uint8_t least = (uint8_t)(frequency_of_word(chooser->words, follower.word) + 1);
        chooser->bigrams[count++] = (struct bigram){
            follower.word, (uint8_t)max_u64(frequency_of(follower.probability), least)};
    }
    *bigrams = chooser->bigrams;
    return count;
}

void bigram_chooser_close(struct bigram_chooser *chooser)
{
    backoff_walk_close(chooser->walk);
    free(chooser->bigrams);
    free(chooser->followers.words);
    free(chooser->unigrams.words);
    free(chooser);
}
