/* What convert and mix need of a model directory's model.json. */
#ifndef SCORER_IMPORT_MODEL_DIRECTORY_H
#define SCORER_IMPORT_MODEL_DIRECTORY_H

#include "lib/text/settings.h"

#include <jansson.h>

struct model_directory {
    unsigned order;
    struct text_settings text;
    double discount;
    uint64_t database_bytes; /* 0 if there is no counts.sqlite */
    json_int_t max_followers, min_bigram_count;
    /* These belong to `root`. */
    const char *model_id, *smoothing, *letter_case;
    json_t *root, *excluded_words, *offensive_words; /* the last may be NULL */
};

/* Fails unless the directory holds a model that has probabilities. */
struct model_directory model_directory_read(const char *directory);
void model_directory_free(struct model_directory *model);

#endif
