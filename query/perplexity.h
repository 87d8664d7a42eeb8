/* The sums behind a perplexity. */
#ifndef QUERY_PERPLEXITY_H
#define QUERY_PERPLEXITY_H

#include <math.h>
#include <stdint.h>

struct score {
    uint64_t tokens;
    double log10;
};

/* At least -99, which is how ARPA files write 0. */
static inline double probability_log10(double probability)
{
    return probability > 1e-99 ? log10(fmin(probability, 1)) : -99;
}

static inline void score_add(struct score *score, double probability)
{
    score->tokens++;
    score->log10 += probability_log10(probability);
}

static inline double score_perplexity(struct score score)
{
    return pow(10, -score.log10 / (double)score.tokens);
}

#endif
