/* normalized.sqlite: what queries need beside the counts, which is the smoothing and the unigram
 * level. docs/databases.md lists its tables. */
#ifndef SCORER_EXPORT_SQLITE_NORMALIZED_H
#define SCORER_EXPORT_SQLITE_NORMALIZED_H

#include "common/model/merged_model.h"

void normalized_load(const struct merged_model *model, const char *model_id, const char *tokenizer,
                     const char *path);

#endif
