#include "query/probability.h"

#include <math.h>

struct chain chain_of(struct model *model, struct history history, unsigned order)
{
    struct chain chain = {0};
    for (unsigned length = 0; length <= history.length && length < order; length++) {
        const struct level *level = level_get(model, history_cut(history, length),
                                              length + 1 == order ? RAW_COUNTS : ADJUSTED_COUNTS);
        if (length > 0 && level->total == 0)
            break;
        chain.levels[chain.length++] = level;
    }
    return chain;
}

double chain_probability(struct model *model, const struct chain *chain, unsigned length,
                         word_id word)
{
    double probability = probability_uniform(model);
    bool seen = true;
    for (unsigned i = 0; i < length; i++) {
        /* A word that never followed a context never followed a longer one. */
        uint64_t count = seen ? level_count(model, chain->levels[i], word) : 0;
        probability = level_probability(chain->levels[i], count, probability);
        seen = count > 0;
    }
    return probability;
}

double probability_log10(double probability)
{
    return probability > 1e-99 ? log10(fmin(probability, 1)) : -99;
}

double probability_of(struct model *model, struct history history, unsigned order, word_id word)
{
    struct chain chain = chain_of(model, history, order);
    return chain_probability(model, &chain, chain.length, word);
}

word_id token_word(struct model *model, const struct phrase_token *token)
{
    switch (token->marker) {
    case TOKEN_BREAK:
        return NO_WORD;
    case TOKEN_START:
        return model->start;
    case TOKEN_END:
        return model->end;
    case TOKEN_SKIP:
        return model->skip;
    default:
        return words_find(model, token->word);
    }
}

struct history history_at_start(const struct model *model)
{
    return model_has_markers(model) ? (struct history){1, {model->start}} : (struct history){0};
}

double score_perplexity(struct score score)
{
    return pow(10, -score.log10 / (double)score.tokens);
}
