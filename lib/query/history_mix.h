/* Mixes what a user typed into a model's probabilities, by the formula in docs/learning.md, and
 * finds the exact top K of the mixture.
 *
 * A word that the user has not typed only loses the same share as all others, so it can be among
 * the top K only if it is in the model's own list. A typed word outside that list gets no more from
 * the model than the list's last word does, and the model is asked only where that could do. */
#ifndef LIB_QUERY_HISTORY_MIX_H
#define LIB_QUERY_HISTORY_MIX_H

#include "lib/model/ranking.h"
#include "lib/query/history_words.h"

enum {
    RECENT_MAX_EXAMPLES = 256, /* only so many occurrences of a context's last word are read */
};

/* In a ranking, a word that the model lacks has this bit, and its place in `sorted`. */
#define RECENT_NEW_WORD 0x80000000u

/* The mixture after one context. Valid until the words change or another one is made. */
struct recent_mixture {
    struct recent_words *recent;
    double of_model; /* the model's share */
    double per_weight, per_weight_after[RECENT_CONTEXT_WORDS];
    uint32_t followers[RECENT_MAX_EXAMPLES]; /* slots */
    size_t follower_count;
};

/* `before` is the sentence so far, nearest first: <s> at its start, and empty texts beyond. */
void spillgram_recent_mix(struct recent_words *recent,
                          const struct text before[RECENT_CONTEXT_WORDS],
                          struct recent_mixture *mixture);
/* `of_model` is the model's probability of the word, or of <unk> if it lacks the word. */
double spillgram_recent_probability(const struct recent_mixture *mixture, struct text word,
                                    double of_model);

/* What the model says after the same context. */
struct recent_opinion {
    const struct ranked_word *best; /* its top recent_list_length() words with the prefix */
    size_t count;
    void *source;
    double (*probability)(void *source, word_id id);
    struct text (*text)(void *source, word_id id); /* valid until the next call */
};

/* A longer list gives a lower bound, and so spares look-ups. */
static inline size_t recent_list_length(size_t top)
{
    return top + 5;
}

/* Fills an empty ranking with the best words that start with `prefix`. */
void spillgram_recent_rank(const struct recent_mixture *mixture, struct text prefix,
                           const struct recent_opinion *opinion, struct ranking *ranking);

/* NULL for a word of the model. */
static inline const struct recent_word *recent_new_word(const struct recent_words *recent,
                                                        word_id ranked)
{
    return ranked & RECENT_NEW_WORD ? &recent->words[recent->sorted[ranked ^ RECENT_NEW_WORD]]
                                    : NULL;
}

#endif
