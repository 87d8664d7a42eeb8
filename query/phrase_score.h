/* A phrase's probability, token by token. */
#ifndef QUERY_PHRASE_SCORE_H
#define QUERY_PHRASE_SCORE_H

#include "query/model.h"
#include "query/perplexity.h"

struct scored_token {
    struct text word;
    bool is_unknown;
    uint64_t count;
    double frequency; /* the count over the number of real words in the corpus */
    double probability;
};

struct phrase_score {
    struct scored_token *tokens;
    struct score total;
    bool has_counts;
    char *words;
};

/* A fragment is scored without <s> before it and </s> after it. Order 1 knows no markers at all. In
 * a model with counts it is plain frequency, and takes a word without one as seen half a time. */
struct phrase_score phrase_score(struct model *model, struct text phrase, unsigned order,
                                 bool is_fragment);
void phrase_score_free(struct phrase_score *score);

#endif
