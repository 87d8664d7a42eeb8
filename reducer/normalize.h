/* The normalize stage: the shards' totals in; the discounts and unigram probabilities out. */
#ifndef REDUCER_NORMALIZE_H
#define REDUCER_NORMALIZE_H

#include "common/options.h"
#include "lib/model/smoothing.h"

struct normalize_settings {
    struct string_list shards;
    const char *vocabulary_path, *totals_path;
    uint64_t order;
    enum smoothing smoothing;
    double discount;
};

void normalize(const struct normalize_settings *settings);

#endif
