/* How well a model predicts a text: the counts behind the figures that docs/queries.md defines. */
#ifndef QUERY_EVALUATION_H
#define QUERY_EVALUATION_H

#include "query/keyboard.h"
#include "query/perplexity.h"

struct hits {
    uint64_t top1, top3;
};

struct evaluation {
    struct keyboard keyboard;
    uint64_t sentences, words;
    struct score all, known; /* of every token but <s>, and of those in the vocabulary */
    uint64_t trials;
    struct hits hits, capped_hits;
    uint64_t keystrokes_unaided, keystrokes;
    bool is_after_word;
};

/* A keyboard with a history learns the token after it has been measured. */
void evaluation_add(struct evaluation *evaluation, const struct text_token *token);

#endif
