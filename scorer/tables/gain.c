#include "scorer/tables/gain.h"

enum {
    WORDS_ON_SHOW = 3
};

static double probability_on_show(struct context *context, const struct ranking *list)
{
    double sum = 0;
    for (size_t i = 0; list && i < min_u64(list->count, WORDS_ON_SHOW); i++)
        sum += context_probability(context, RAW_COUNTS, list->words[i].word);
    return sum;
}

double context_gain(struct context *context, const struct ranking *list,
                    const struct ranking *fallback)
{
    double added = probability_on_show(context, list) - probability_on_show(context, fallback);
    return context_weigh(context, RAW_COUNTS).total * added;
}
