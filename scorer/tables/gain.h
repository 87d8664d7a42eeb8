/* What a context is worth to a keyboard: how many more times, in text like the corpus, the next
 * word is among the three on show if the context is kept. */
#ifndef SCORER_TABLES_GAIN_H
#define SCORER_TABLES_GAIN_H

#include "common/model/context_walk.h"
#include "common/model/ranking.h"

/* `fallback` is the list that would be shown instead, or NULL where there is none. */
double context_gain(struct context *context, const struct ranking *list,
                    const struct ranking *fallback);

#endif
