/* Probabilities in the interpolated model of a given order, as an ARPA file of it would give them.
 * Legacy scores are no distribution, so a legacy model is read as Kneser-Ney with its discount. */
#ifndef QUERY_PROBABILITY_H
#define QUERY_PROBABILITY_H

#include "common/text/phrase.h"
#include "query/level.h"

/* The levels that a history backs off through, from the unigram level up to its longest context
 * that was seen. */
struct chain {
    unsigned length;
    const struct level *levels[MAX_TABLE_ORDER];
};

/* The sums behind a perplexity. */
struct score {
    uint64_t tokens;
    double log10;
};

struct chain chain_of(struct model *model, struct history history, unsigned order);
/* The probability that the lowest `length` levels give. */
double chain_probability(struct model *model, const struct chain *chain, unsigned length,
                         word_id word);

/* What the unigram level backs off to: an even choice among all words but <s>. */
static inline double probability_uniform(const struct model *model)
{
    return 1.0 / (model->last_word - 1);
}

/* At least -99, which is how ARPA files write 0. Only an estimated discount of 0 can give it. */
double probability_log10(double probability);
double probability_of(struct model *model, struct history history, unsigned order, word_id word);

/* A token's id: NO_WORD for TOKEN_BREAK, and `unknown` for a word that the model lacks. */
word_id token_word(struct model *model, const struct phrase_token *token);
struct history history_at_start(const struct model *model);

/* Whether a token begins a sentence, or a line where there are no markers. It is not predicted. */
static inline bool token_begins(const struct phrase_token *token)
{
    return token->marker == TOKEN_START || token->marker == TOKEN_BREAK;
}

static inline void score_add(struct score *score, double probability)
{
    score->tokens++;
    score->log10 += probability_log10(probability);
}

double score_perplexity(struct score score);

#endif
