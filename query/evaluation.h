/* How well a model predicts a text: the counts behind the figures that docs/queries.md defines. */
#ifndef QUERY_EVALUATION_H
#define QUERY_EVALUATION_H

#include "common/mapped_file.h"
#include "query/probability.h"

struct evaluation {
    struct model *model;
    uint64_t sentences, words;
    struct score all, known; /* of every token but <s>, and of those in the vocabulary */
    uint64_t trials, top1_hits, top3_hits;
    uint64_t keystrokes_unaided, keystrokes;

    struct history history;
    bool is_after_word;
};

/* Adds a whole file. `name` is for messages. */
void evaluation_add_text(struct evaluation *evaluation, const struct mapped_file *text,
                         const char *name);

#endif
