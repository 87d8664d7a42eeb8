/* Scoring in the `small` layout. A state holds the numbers of its contexts, the shortest first. */
#include "lib/query/trie_block.h"

float spillgram_trie_step(const spillgram_model *model, const spillgram_state *before,
                          spillgram_word word, spillgram_state *after, uint32_t *ngram_length)
{
    struct open_context contexts[SPILLGRAM_MAX_ORDER];
    unsigned context_count =
        spillgram_trie_open_contexts(model, before->internal, before->length, contexts);
    uint32_t ngrams[SPILLGRAM_MAX_ORDER] = {word};
    unsigned length = 1;
    for (uint32_t place = word; length <= context_count; length++) {
        struct open_context *context = &contexts[length - 1];
        if (!list_seek(&context->list, place))
            break;
        place = context->list.index;
        ngrams[length] = context->first + place;
    }
    const struct level *level = &model->levels[length - 1];
    uint32_t code = trie_code(level, ngrams[length - 1]);
    float backoff = 0;
    for (unsigned i = length - 1; i < context_count; i++)
        backoff += contexts[i].backoff;
    spillgram_word words[SPILLGRAM_MAX_ORDER] = {word};
    memcpy(words + 1, before->words, sizeof before->words);
    *after = (spillgram_state){0};
    for (unsigned i = 0; i < length && i + 1 < model->order; i++) {
        if (!trie_is_context(&model->levels[i], ngrams[i]))
            break;
        after->words[i] = words[i];
        after->internal[after->length++] = ngrams[i];
    }
    *ngram_length = length;
    return scale_value(&level->probability, code) + backoff;
}

void spillgram_trie_score_block(const spillgram_model *model, struct word_block *block)
{
    trie_score_block(model, block);
}
