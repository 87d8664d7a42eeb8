/* What convert and mix need of a model directory. */
#ifndef SCORER_IMPORT_MODEL_DIRECTORY_H
#define SCORER_IMPORT_MODEL_DIRECTORY_H

#include "common/model/model_json.h"

/* Fails unless the directory holds a model that has probabilities. */
struct model_json model_directory_read(const char *directory);
/* 0 if the model has no counts.sqlite. */
uint64_t model_directory_database_bytes(const char *directory, const struct model_json *model);

#endif
