/* A phrase's probability, token by token. */
#ifndef QUERY_PHRASE_SCORE_H
#define QUERY_PHRASE_SCORE_H

#include "query/probability.h"

struct scored_token {
    struct text word; /* borrowed from the phrase */
    bool is_unknown;
    uint64_t count;
    double frequency; /* the count over the number of real words in the corpus */
    double probability;
};

struct phrase_score {
    struct scored_token *tokens; /* release with free() */
    struct score total;
};

/* A fragment is scored without <s> before it and </s> after it. Order 1 is plain frequency, which
 * knows no markers at all, and takes an unknown word as if it had been seen half a time. */
struct phrase_score phrase_score(struct model *model, struct phrase phrase, unsigned order,
                                 bool is_fragment);

#endif
