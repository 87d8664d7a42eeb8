/* The orders as a report's totals and the tables' files name them. */
#ifndef COMMON_MODEL_ORDER_NAMES_H
#define COMMON_MODEL_ORDER_NAMES_H

#include "common/grams/gram.h"

static inline const char *order_name(unsigned order)
{
    static const char *const names[] = {"unigrams", "bigrams", "trigrams", "4grams", "5grams",
                                        "6grams",   "7grams",  "8grams",   "9grams", "10grams"};
    _Static_assert(LENGTH_OF(names) == MAX_ORDER, "every order has a name");
    return names[order - 1];
}

#endif
