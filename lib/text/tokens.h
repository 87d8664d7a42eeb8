/* What a tokenizer gives. Under `words` and `whitespace` every sentence is TOKEN_START ...
 * TOKEN_END. Under `legacy`, which has no markers, TOKEN_BREAK stands before each line's words. */
#ifndef LIB_TEXT_TOKENS_H
#define LIB_TEXT_TOKENS_H

#include "lib/base/bytes.h"

enum {
    TOKEN_BREAK,
    TOKEN_START,
    TOKEN_END,
    TOKEN_SKIP,
    TOKEN_UNKNOWN, /* the text has a literal <unk> */
    TOKEN_FIRST_SPELLING,
};

/* "<s>", "</s>", "<skip>", "<unk>", or "" for TOKEN_BREAK. */
static inline struct text token_marker_text(uint32_t marker)
{
    static const struct {
        char bytes[7];
        uint8_t length;
    } texts[TOKEN_FIRST_SPELLING] = {{"", 0}, {"<s>", 3}, {"</s>", 4}, {"<skip>", 6}, {"<unk>", 5}};
    return (struct text){texts[marker].bytes, texts[marker].length};
}

enum text_mode {
    TEXT_WHOLE,  /* as a corpus is counted: the text's end ends its sentence */
    TEXT_TYPING, /* "hello" is <s> hello, "hello." <s> hello </s>, and "123" <s> <skip> */
    /* As TEXT_WHOLE, but each skipped field between white space is a TOKEN_SKIP of its own, and a
     * sentence of nothing but skips is kept. */
    TEXT_SCORING,
};

/* The log10 probability of the word alone, or after <s>; -INFINITY if it is no word. */
typedef float word_scorer(const void *model, struct text word, bool after_start);

/* A model's words. They cut Chinese, Japanese, Thai and the like, if the locale is one of those,
 * and under `keep_case` they give a sentence's first word its usual spelling. */
struct text_lexicon {
    word_scorer *log_probability;
    word_scorer *log_completion; /* of the likeliest word that starts so; may be NULL */
    const void *model;
};

#endif
