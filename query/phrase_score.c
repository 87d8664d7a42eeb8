#include "query/phrase_score.h"

#include "common/buffer.h"
#include "lib/model/smoothing.h"

#include <stdlib.h>

static const double UNSEEN_WORD_COUNT = 0.5;

static struct scored_token score_token(struct model *model, const struct context *before,
                                       unsigned order, word_id word)
{
    const double corpus_words = count_as_real(model->corpus_words);
    struct scored_token token = {.is_unknown = word == model->unknown};
    if (model->corpus_words > 0) {
        token.count = model->calls->entry(model, word)->count;
        token.frequency = count_as_real(token.count) / corpus_words;
    }
    if (order > 1 || model->corpus_words == 0)
        token.probability = model->calls->probability(model, before, order, word);
    else
        token.probability = token.count ? token.frequency : UNSEEN_WORD_COUNT / corpus_words;
    return token;
}

struct phrase_score phrase_score(struct model *model, struct text phrase, unsigned order,
                                 bool is_fragment)
{
    struct phrase_score score = {.has_counts = model->corpus_words > 0};
    struct buffer words = {0};
    struct context before = {0};
    size_t count = 0, capacity = 0;
    bool ends_in_marker = false;
    model_read(model, phrase, TEXT_WHOLE);
    for (const struct text_token *token; (token = model_next_token(model));) {
        if (token_begins(token)) {
            before = is_fragment && count == 0 ? (struct context){0} : context_at_start(model);
            continue;
        }
        if (order == 1 && token->marker == TOKEN_END)
            continue;
        ends_in_marker = token->marker == TOKEN_END;
        const bool is_uncounted = order == 1 && token->marker == TOKEN_SKIP;
        const word_id word = is_uncounted ? model->unknown : model_token_word(model, token);
        score.tokens = grow_array(score.tokens, &capacity, count + 1, sizeof *score.tokens);
        score.tokens[count] = score_token(model, &before, order, word);
        score.tokens[count++].word.length = token->word.length;
        buffer_put(&words, token->word);
        before = context_with(before, word);
        cache_trim(model->cache);
    }
    count -= is_fragment && ends_in_marker;
    score.words = words.bytes;
    for (size_t i = 0, offset = 0; i < count; offset += score.tokens[i++].word.length) {
        score.tokens[i].word.bytes = score.words + offset;
        score_add(&score.total, score.tokens[i].probability);
    }
    return score;
}

void phrase_score_free(struct phrase_score *score)
{
    free(score->tokens);
    free(score->words);
}
