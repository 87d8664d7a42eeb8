/* Scoring by word ids, in either layout. */
#include "lib/query/scorers.h"

ALWAYS_INLINE bool starts_anew(const spillgram_model *model, spillgram_word word)
{
    return (word == model->start) | (word == SPILLGRAM_BREAK);
}

ALWAYS_INLINE spillgram_word known_word(const spillgram_model *model, spillgram_word word)
{
    return word < model_word_count(model) ? word : model->unknown;
}

void spillgram_start_fragment(const spillgram_model *model, spillgram_state *state)
{
    (void)model;
    *state = (spillgram_state){0};
}

void spillgram_start_sentence(const spillgram_model *model, spillgram_state *state)
{
    spillgram_start_fragment(model, state);
    spillgram_step(model, state, model->start, state, NULL);
}

ALWAYS_INLINE float step_by_layout(const spillgram_model *model, const spillgram_state *before,
                                   spillgram_word word, spillgram_state *after, uint32_t *length)
{
    return model->layout == PACK_FAST ? spillgram_hashed_step(model, before, word, after, length)
                                      : spillgram_trie_step(model, before, word, after, length);
}

float spillgram_step(const spillgram_model *model, const spillgram_state *before,
                     spillgram_word word, spillgram_state *after, uint32_t *ngram_length)
{
    uint32_t unwanted_length;
    ngram_length = ngram_length ? ngram_length : &unwanted_length;
    if (LIKELY(!starts_anew(model, word)))
        return step_by_layout(model, before, known_word(model, word), after, ngram_length);
    *after = (spillgram_state){0};
    *ngram_length = 1;
    if (word == model->start)
        step_by_layout(model, after, word, after, ngram_length);
    return 0;
}

static void fill_block(const spillgram_model *model, const spillgram_word *words, uint16_t count,
                       struct word_block *block)
{
    bool has_context = false;
    for (unsigned i = 0; i < count; i++) {
        block->words[i] = known_word(model, words[i]);
        block->continues[i] = has_context & !starts_anew(model, words[i]);
        has_context = words[i] != SPILLGRAM_BREAK;
    }
    block->continues[count] = false;
    block->count = count;
}

void spillgram_score_words(const spillgram_model *model, const spillgram_word *words, size_t count,
                           float *log10s, uint8_t *ngram_lengths)
{
    struct word_block block;
    for (size_t done = 0; done < count;) {
        /* A block starts with the end of the one before, as its context. */
        size_t from = done - (size_t)min_u64(done, model->order - 1);
        fill_block(model, words + from, (uint16_t)min_u64(count - from, BLOCK_WORDS), &block);
        if (model->layout == PACK_FAST)
            spillgram_hashed_score_block(model, &block);
        else if (model->uses_bmi2)
            spillgram_trie_score_block_bmi2(model, &block);
        else
            spillgram_trie_score_block(model, &block);
        if (ngram_lengths)
            memcpy(ngram_lengths + done, block.lengths + (done - from), from + block.count - done);
        for (; done < from + block.count; done++)
            log10s[done] = starts_anew(model, words[done]) ? 0 : block.log10s[done - from];
    }
}
