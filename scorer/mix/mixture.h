/* Linear interpolation of back-off models, written as one. The mixture has the union of their words
 * and n-grams, each with the weighted sum of its probabilities, backed off in each model as needed.
 * A word that a model lacks has the probability 0 there. Back-off weights are then set anew.
 *
 * The models' parts must hold the same pivots, as they do when dealt by shard_of_word(). */
#ifndef SCORER_MIX_MIXTURE_H
#define SCORER_MIX_MIXTURE_H

#include "common/backoff/description.h"

enum {
    MAX_MODELS = 64
};

struct mixture_settings {
    const struct description *models;
    const double *weights; /* they sum to 1 */
    size_t model_count;
    const char *tokenizer, *prefix;
    size_t part; /* the one to write; part 0 has the words too */
    size_t memory_bytes;
};

void mixture_write(const struct mixture_settings *settings);

#endif
