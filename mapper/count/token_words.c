#include "mapper/count/token_words.h"

#include "common/memory.h"

#include <stdlib.h>

void token_words_prepare(struct token_words *words, uint32_t *tokens, size_t count)
{
    words->limit = words->own_limit = tokenizer_token_limit(words->tokenizer);
    if (!words->usual)
        return;
    words->limit *= 2;
    words->usual_ids = allocate(words->own_limit, sizeof *words->usual_ids);
    for (size_t i = 1; i < count; i++) {
        if (tokens[i - 1] != TOKEN_START || tokens[i] < TOKEN_FIRST_SPELLING)
            continue;
        word_id *id = &words->usual_ids[tokens[i]];
        if (*id == NO_WORD)
            *id = vocabulary_find(words->usual, tokenizer_word(words->tokenizer, tokens[i]));
        if (*id == NO_WORD)
            fail_damaged(words->usual->file.path, "it was made from another text");
        tokens[i] += words->own_limit;
    }
}

void token_words_finish(struct token_words *words)
{
    free(words->usual_ids);
    words->usual_ids = NULL;
}

struct text token_words_spelling(const struct token_words *words, uint32_t token)
{
    return token < words->own_limit
               ? tokenizer_spelling(words->tokenizer, token)
               : vocabulary_spelling(words->usual, words->usual_ids[token - words->own_limit]);
}
