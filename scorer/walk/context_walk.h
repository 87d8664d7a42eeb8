/* Visits the contexts of merged shards, each with all its followers, and each right before the
 * longer contexts that back off to it: "the", "of the", "one of the", "to the", "then"...
 *
 * It holds one context of each order, so memory depends on the vocabulary and not on the corpus.
 * Probabilities are worked out only for the contexts that are asked about. */
#ifndef SCORER_WALK_CONTEXT_WALK_H
#define SCORER_WALK_CONTEXT_WALK_H

#include "common/model/merged_model.h"

enum {
    LOWER_LOOK_AHEAD = 24
};

struct follower {
    uint64_t counts[COUNT_KINDS];
    double probability; /* set by context_smooth() */
    word_id word;
};

struct context {
    unsigned order; /* of its n-grams: one more than its words */
    word_id pivot;
    gram_key earlier_words;     /* nearest to the pivot first */
    struct follower *followers; /* in word order */
    size_t follower_count;
    uint64_t support;        /* how often a real word followed it */
    uint64_t serial;         /* tells this context from the others of its order; never 0 */
    struct context *shorter; /* what it backs off to; NULL at order 2 */

    const struct merged_model *model;
    bool is_smoothed;
    struct context_weights weights[COUNT_KINDS]; /* a total of 0 until they are worked out */
    const double *lower; /* by word id: the shorter context's `by_word`, or the words' own */
    double *by_word;     /* the followers' probabilities again; NULL at the highest order */
    struct shard_reader reader;
};

struct context_walk {
    struct context contexts[MAX_ORDER + 1]; /* by order */
    unsigned max_order, current_order;
    enum key_width width;
    size_t follower_capacity;
    size_t memory_bytes; /* the most that the walk may come to use */
};

/* Walks orders 2 to `max_order` within `memory_bytes`, or fails because of the vocabulary's size.
 */
void context_walk_open(struct context_walk *walk, const struct merged_model *model,
                       unsigned max_order, size_t memory_bytes);
/* NULL at the end. A context and its shorter ones are valid until the next call. */
struct context *context_walk_next(struct context_walk *walk);
void context_walk_close(struct context_walk *walk);

/* Stores the context's `order - 1` words in text order. */
void context_words(const struct context *context, word_id *words);
/* NULL for a word that never followed the context. */
struct follower *context_find_follower(const struct context *context, word_id word);

static inline const struct discounts *context_discounts(const struct context *context,
                                                        enum count_kind kind)
{
    return &context->model->totals.summary->discounts[context->order][kind];
}

struct context_weights context_weigh(struct context *context, enum count_kind kind);
/* Any word's Kneser-Ney probability, by a search in this and each shorter context. */
double context_probability(struct context *context, enum count_kind kind, word_id word);

/* Gives each follower its probability in the model of the highest order, here and in the shorter
 * contexts. Below that order these are also what every longer context backs off to. */
void context_smooth(struct context *context);
/* Fills `by_word`, for those who set the probabilities in another way. */
void context_index_followers(struct context *context);

/* A follower's probability in the next shorter context, which must have been smoothed. Whatever
 * follows a context also follows its suffix, so the look-up cannot miss. It also asks for what a
 * later follower will look up. */
ALWAYS_INLINE double context_lower_probability(const struct context *context, size_t follower)
{
    const size_t later = min_u64(follower + LOWER_LOOK_AHEAD, context->follower_count - 1);
    __builtin_prefetch(&context->lower[context->followers[later].word]);
    return context->lower[context->followers[follower].word];
}

#endif
