/* What a context is worth to a keyboard: how many more times, in text like the corpus, the next
 * word is among the three on show if the context is kept. */
#ifndef SCORER_TABLES_GAIN_H
#define SCORER_TABLES_GAIN_H

#include "lib/model/ranking.h"
#include "scorer/walk/context_walk.h"

/* `fallback` is the list that would be shown instead, or NULL where there is none. */
double context_gain(struct context *context, const struct ranking *list,
                    const struct ranking *fallback);

#endif
