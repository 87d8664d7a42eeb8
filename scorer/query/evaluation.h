/* How well a model predicts a text: the counts behind the figures that docs/queries.md defines. */
#ifndef SCORER_QUERY_EVALUATION_H
#define SCORER_QUERY_EVALUATION_H

#include "scorer/query/probability.h"

struct evaluation {
    uint64_t sentences, words;
    struct score all, known; /* of every token but <s>, and of those in the vocabulary */
    uint64_t trials, top1_hits, top3_hits;
    uint64_t keystrokes_unaided, keystrokes;

    struct history history;
    bool is_after_word;
};

/* Takes the text's next token. It trims the model's cache. */
void evaluation_add(struct evaluation *evaluation, struct model *model,
                    const struct phrase_token *token);

#endif
