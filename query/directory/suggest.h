/* The exact top K after a context, among any range of words, from a few rows of the databases.
 *
 * As in the JSON, a level's top K lie among its own followers and the top K of the level below. No
 * other word can get more from below than that list's last, so each candidate has an upper bound
 * that costs no look-up. Candidates are worked out exactly in the order of their bounds, until a
 * bound cannot enter the list. The followers that a summary leaves out share one bound, and are
 * read only if it can. */
#ifndef QUERY_DIRECTORY_SUGGEST_H
#define QUERY_DIRECTORY_SUGGEST_H

#include "query/directory/probability.h"

/* Uses the longest context that the JSON files would hold, in the model of its order, or else the
 * empty context. */
struct suggestion_list suggest_from_directory(struct model *model, const struct context *before,
                                              struct text prefix, size_t top);

#endif
