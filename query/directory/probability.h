/* Probabilities in the interpolated model of a given order, as an ARPA file of it would give them.
 * Legacy scores are no distribution, so a legacy model is read as Kneser-Ney with its discount. */
#ifndef QUERY_DIRECTORY_PROBABILITY_H
#define QUERY_DIRECTORY_PROBABILITY_H

#include "query/directory/level.h"

/* The levels that a context backs off through, from the unigram level up to its longest context
 * that was seen. */
struct chain {
    unsigned length;
    const struct level *levels[MAX_TABLE_ORDER];
};

/* The probability that the lowest `length` levels give. */
double chain_probability(struct directory *directory, const struct chain *chain, unsigned length,
                         word_id word);

/* What the unigram level backs off to: an even choice among all words but <s>. */
static inline double probability_uniform(const struct directory *directory)
{
    return 1.0 / (directory->model.last_word - 1);
}

/* For struct model_calls. */
double probability_of(struct model *model, const struct context *before, unsigned order,
                      word_id word);
struct context probability_held_context(struct model *model, const struct context *before);
void probability_lengthen(struct model *model, const struct context *held, struct step *steps,
                          size_t count);
void probability_score_texts(struct model *model, const char *const *texts, const size_t *lengths,
                             size_t count, spillgram_score *scores);

#endif
