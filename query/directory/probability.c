#include "query/directory/probability.h"

#include "query/perplexity.h"

static struct chain chain_of(struct directory *directory, struct context before, unsigned order)
{
    struct chain chain = {0};
    for (unsigned length = 0; length <= before.length && length < order; length++) {
        const struct level *level = level_get(directory, context_cut(before, length),
                                              length + 1 == order ? RAW_COUNTS : ADJUSTED_COUNTS);
        if (length > 0 && level->total == 0)
            break;
        chain.levels[chain.length++] = level;
    }
    return chain;
}

double chain_probability(struct directory *directory, const struct chain *chain, unsigned length,
                         word_id word)
{
    double probability = probability_uniform(directory);
    bool seen = true;
    for (unsigned i = 0; i < length; i++) {
        /* A word that never followed a context never followed a longer one. */
        uint64_t count = seen ? level_count(directory, chain->levels[i], word) : 0;
        probability = level_probability(chain->levels[i], count, probability);
        seen = count > 0;
    }
    return probability;
}

double probability_of(struct model *model, const struct context *before, unsigned order,
                      word_id word)
{
    const struct chain chain = chain_of(directory_of(model), *before, order);
    return chain_probability(directory_of(model), &chain, chain.length, word);
}

static const struct level *longest_level(struct model *model, const struct context *before)
{
    const struct chain chain = chain_of(directory_of(model), *before, model->order);
    return chain.levels[chain.length - 1];
}

struct context probability_held_context(struct model *model, const struct context *before)
{
    return longest_level(model, before)->context;
}

void probability_lengthen(struct model *model, const struct context *held, struct step *steps,
                          size_t count)
{
    struct directory *directory = directory_of(model);
    const struct level *level = longest_level(model, held);
    struct counted_word ahead = {0};
    for (struct step *step = steps; step < steps + count; step++) {
        const bool may_be_seen = step->is_seen;
        const uint64_t seen =
            may_be_seen ? level_count_in_order(directory, level, step->word, &ahead) : 0;
        step->probability = level_probability(
            level, seen, held->length ? step->probability : probability_uniform(directory));
        step->is_seen = seen > 0;
        /* Without markers, an n-gram that only starts lines has no adjusted count, yet is a
         * context. */
        step->may_be_context = step->is_seen || (may_be_seen && !model_has_markers(model));
    }
}

static void add_token(struct model *model, struct context *before, word_id word,
                      spillgram_score *score)
{
    const double log10 = probability_log10(probability_of(model, before, model->order, word));
    score->log10 += log10;
    score->tokens++;
    if (word == model->unknown) {
        score->unknown_log10 += log10;
        score->unknown++;
    }
    *before = context_with(*before, word);
    cache_trim(model->cache);
}

static spillgram_score score_text(struct model *model, struct text text)
{
    spillgram_score score = {0};
    struct context before = context_at_start(model);
    model_read(model, text, TEXT_SCORING);
    for (const struct text_token *token; (token = model_next_token(model));) {
        if (token_begins(token))
            before = context_at_start(model);
        else if (token->marker == TOKEN_SKIP)
            add_token(model, &before, model->unknown, &score);
        else
            add_token(model, &before, model_token_word(model, token), &score);
    }
    if (score.tokens == 0 && model_has_markers(model))
        add_token(model, &before, model->end, &score);
    return score;
}

void probability_score_texts(struct model *model, const char *const *texts, const size_t *lengths,
                             size_t count, spillgram_score *scores)
{
    for (size_t i = 0; i < count; i++)
        scores[i] = score_text(model, (struct text){texts[i], lengths[i]});
}
