#include "scorer/prune/gains.h"

#include "common/cpu.h"
#include "common/logarithm.h"

/* So much of a real count is put down to chance. A little is always left, to rank the rest by. */
static const double CHANCE_COUNT = 1.5, LEAST_TRUSTED_COUNT = 0.05;
/* For each time that the word would be suggested only thanks to the n-gram. */
static const double GAIN_PER_SUGGESTION = 4;
/* The room that a small pack takes, in bigrams: for a follower, by the length of its context, and
 * for the context itself. */
static const double FOLLOWER_ROOM[] = {[1] = 1, [2] = 0.8, [3] = 0.65}, CONTEXT_ROOM = 1;

/* a ln(a/b), which is 0 where a is. */
ALWAYS_INLINE double log_ratio_term(double a, double b)
{
    const double tiny = 1e-30;
    return a * natural_logarithm(at_least(tiny, a) / at_least(tiny, b));
}

ALWAYS_INLINE double trusted_count(const struct gain_rules *rules, double count)
{
    return rules->source->is_counted ? at_least(LEAST_TRUSTED_COUNT, count - CHANCE_COUNT) : count;
}

/* What the likelihood loses if each follower gets its share of the shorter context. */
HOT_LOOPS static void set_likelihood_gains(const struct gain_rules *rules,
                                           struct tree_context *context)
{
    const struct tree_context *parent = context->parent;
    const double total = context->total, scale = total / parent->total;
    struct tree_follower *followers = context->followers,
                         *end = followers + context->follower_count;
    /* In a loop of their own, these look-ups miss the cache side by side. */
    for (struct tree_follower *follower = followers; follower < end; follower++)
        follower->gain = tree_follower_of(parent, follower->word)->count;
    for (struct tree_follower *follower = followers; follower < end; follower++) {
        const double count = follower->count, predicted = scale * follower->gain;
        follower->gain = 0;
        if (!(count > 0))
            continue;
        follower->gain =
            (log_ratio_term(count, predicted) + log_ratio_term(total - count, total - predicted)) *
            trusted_count(rules, count) / count;
    }
}

static void find_best_followers(struct gain_rules *rules, const struct tree_context *context)
{
    struct best_follower *best = memset(rules->best[context->length], 0, sizeof *rules->best);
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct tree_follower *follower = &context->followers[i];
        size_t place = SUGGESTIONS_SHOWN - 1;
        if (follower->count <= best[place].count ||
            vocabulary_is_marker(rules->source->vocabulary, follower->word))
            continue;
        for (; place > 0 && follower->count > best[place - 1].count; place--)
            best[place] = best[place - 1];
        best[place] = (struct best_follower){follower->word, follower->count};
    }
}

static bool is_among(const struct best_follower *best, word_id word)
{
    bool found = false;
    for (size_t i = 0; i < SUGGESTIONS_SHOWN; i++)
        found |= best[i].word == word;
    return found;
}

/* A best follower that the shorter context would not suggest displaces that one's last. */
static void add_suggestion_gains(const struct gain_rules *rules, struct tree_context *context)
{
    const struct best_follower *best = rules->best[context->length];
    const struct best_follower *shorter = rules->best[context->length - 1];
    const double displaced =
        context->total / context->parent->total * shorter[SUGGESTIONS_SHOWN - 1].count;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        if (is_among(best, follower->word) && !is_among(shorter, follower->word))
            follower->gain += GAIN_PER_SUGGESTION *
                              at_least(0, trusted_count(rules, follower->count) - displaced);
    }
}

/* The followers with the highest gains must pay for their context together, so none is worth more
 * than the best rate of gain to room that any set of them has. */
static void divide_gains_by_room(struct tree_context *context)
{
    const double room = FOLLOWER_ROOM[min_u64(context->length, LENGTH_OF(FOLLOWER_ROOM) - 1)];
    struct tree_follower *followers = context->followers,
                         *end = followers + context->follower_count;
    double best_rate = 0;
    for (double rate = 0;; best_rate = rate) {
        double gain = 0, taken = CONTEXT_ROOM;
        for (const struct tree_follower *follower = followers; follower < end; follower++)
            if (follower->gain > best_rate * room) {
                gain += follower->gain;
                taken += room;
            }
        rate = gain / taken;
        if (!(rate > best_rate))
            break;
    }
    for (struct tree_follower *follower = followers; follower < end; follower++)
        follower->gain = follower->gain > best_rate * room ? best_rate : follower->gain / room;
}

void gains_set(struct gain_rules *rules, struct tree_context *context)
{
    if (rules->is_for_small_pack)
        find_best_followers(rules, context);
    if (!context->parent)
        return;
    set_likelihood_gains(rules, context);
    if (rules->is_for_small_pack) {
        add_suggestion_gains(rules, context);
        divide_gains_by_room(context);
    }
}
