#include "query/phrase_score.h"

#include "common/memory.h"

static const double UNKNOWN_WORD_COUNT = 0.5;

static struct scored_token score_token(struct model *model, struct history history, unsigned order,
                                       word_id word)
{
    double corpus_words = count_as_real(level_get(model, (struct history){0}, RAW_COUNTS)->support);
    struct scored_token token = {.is_unknown = word == model->unknown,
                                 .count = words_get(model, word)->count};
    token.frequency = count_as_real(token.count) / corpus_words;
    if (order > 1)
        token.probability = probability_of(model, history, order, word);
    else
        token.probability = token.is_unknown ? UNKNOWN_WORD_COUNT / corpus_words : token.frequency;
    return token;
}

struct phrase_score phrase_score(struct model *model, struct phrase phrase, unsigned order,
                                 bool is_fragment)
{
    struct phrase_score score = {.tokens = allocate(phrase.count, sizeof *score.tokens)};
    struct history history = {0};
    for (size_t i = 0; i < phrase.count; i++) {
        const struct phrase_token *token = &phrase.tokens[i];
        if (token_begins(token)) {
            history = is_fragment && i == 0 ? (struct history){0} : history_at_start(model);
            continue;
        }
        if (token->marker == TOKEN_END && (order == 1 || (is_fragment && i + 1 == phrase.count)))
            continue;
        bool is_uncounted = order == 1 && token->marker == TOKEN_SKIP;
        word_id word = is_uncounted ? model->unknown : token_word(model, token);
        struct scored_token *scored = &score.tokens[score.total.tokens];
        *scored = score_token(model, history, order, word);
        scored->word = token->word;
        score_add(&score.total, scored->probability);
        history = history_with(history, word);
        cache_trim(model->cache);
    }
    return score;
}
