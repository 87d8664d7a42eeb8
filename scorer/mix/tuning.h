/* Finds the weights under which a mixture gives a text the highest probability. Tokens that no
 * model knows are left out. Memory: 12 bytes for each token and model, and a sort. */
#ifndef SCORER_MIX_TUNING_H
#define SCORER_MIX_TUNING_H

#include "common/input/reader.h"
#include "lib/text/settings.h"
#include "scorer/mix/mixture.h"

struct tuning_settings {
    const struct description *models;
    size_t model_count;
    const char *path, *name; /* of the text */
    struct input_settings input;
    struct text_settings text;
    size_t memory_bytes;
    const char *scratch_prefix;
};

struct tuning {
    double weights[MAX_MODELS];
    uint64_t tokens, unknown_tokens; /* the first includes the second */
    double perplexity;               /* without the unknown tokens */
};

struct tuning tuning_run(const struct tuning_settings *settings);

#endif
