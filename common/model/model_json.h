/* Reads model.json, which describe-model writes: a model directory's settings, among them those
 * that its databases do not depend on. */
#ifndef COMMON_MODEL_MODEL_JSON_H
#define COMMON_MODEL_MODEL_JSON_H

#include "lib/text/settings.h"

#include <jansson.h>

enum {
    MODEL_JSON_VERSION = 1
};

struct model_json {
    unsigned order;
    struct text_settings text;
    double discount;
    bool usual_case, caps_tables;
    json_int_t max_followers, min_bigram_count, min_ngram_count;
    /* These belong to `root`. */
    const char *model_id, *smoothing;
    json_t *root, *excluded_words, *offensive_words; /* the last may be NULL */
};

/* `alternative` ends the advice for a directory without the file. */
struct model_json model_json_read(const char *directory, const char *alternative);
void model_json_free(struct model_json *model);

#endif
