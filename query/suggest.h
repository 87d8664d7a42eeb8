/* The exact top K after a history, among any range of words, from a few rows of the databases.
 *
 * As in the JSON, a level's top K lie among its own followers and the top K of the level below. No
 * other word can get more from below than that list's last, so each candidate has an upper bound
 * that costs no look-up. Candidates are worked out exactly in the order of their bounds, until a
 * bound cannot enter the list. The followers that a summary leaves out share one bound, and are
 * read only if it can. */
#ifndef QUERY_SUGGEST_H
#define QUERY_SUGGEST_H

#include "lib/model/ranking.h"
#include "query/probability.h"

struct suggestion_list {
    struct history context; /* the part of the history that was used */
    size_t count;
    struct ranked_word words[]; /* best first */
};

/* Uses the longest context that the JSON files would hold, in the model of its order, or else the
 * empty context. Valid until the model's cache is trimmed. */
const struct suggestion_list *suggest(struct model *model, struct history history,
                                      struct word_range range, size_t limit);

#endif
