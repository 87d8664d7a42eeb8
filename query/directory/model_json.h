/* model.json: the settings of a model directory that its databases do not depend on. */
#ifndef QUERY_DIRECTORY_MODEL_JSON_H
#define QUERY_DIRECTORY_MODEL_JSON_H

#include "lib/text/settings.h"

#include <jansson.h>

/* The strings belong to `root`. */
struct model_json {
    json_t *root;
    json_t *barred_words; /* the excluded and the offensive ones, as an object's keys */
    const char *model_id;
    struct text_settings text;
    bool usual_case, caps_tables;
    json_int_t order, max_followers, min_bigram_count, min_ngram_count;
};

struct model_json model_json_read(const char *directory);
void model_json_free(struct model_json *settings);

#endif
