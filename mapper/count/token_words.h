/* The word that each token counts as, where that is not simply the tokenizer's.
 *
 * Under --case keep a token counts as its spelling, but as its usual spelling at the start of a
 * sentence. There it gets a second number, above the tokenizer's. In a closed vocabulary a word
 * that was not chosen counts as <unk>. */
#ifndef MAPPER_COUNT_TOKEN_WORDS_H
#define MAPPER_COUNT_TOKEN_WORDS_H

#include "common/model/vocabulary.h"
#include "common/text/tokenizer.h"

struct token_words {
    struct tokenizer *tokenizer;
    const struct vocabulary *usual;  /* with the usual spellings; NULL unless case is kept */
    const struct vocabulary *chosen; /* NULL for an open vocabulary */

    /* Until the tokenizer reads on. */
    uint32_t own_limit, limit; /* of the tokenizer's numbers, and of all */
    word_id *usual_ids;        /* by the tokenizer's number, for those that start a sentence */
};

/* Renumbers the tokens that start a sentence. Call it before the rest, and end with finish. */
void token_words_prepare(struct token_words *words, uint32_t *tokens, size_t count);
void token_words_finish(struct token_words *words);

/* Both are followed by at least 16 readable bytes. */
struct text token_words_spelling(const struct token_words *words, uint32_t token);

static inline struct text token_words_word(const struct token_words *words, uint32_t token)
{
    return words->usual ? token_words_spelling(words, token)
                        : tokenizer_word(words->tokenizer, token);
}

static inline bool token_words_is_unknown(const struct token_words *words, uint32_t token)
{
    return words->chosen && token >= TOKEN_FIRST_SPELLING &&
           vocabulary_find(words->chosen, token_words_word(words, token)) == NO_WORD;
}

#endif
