/* normalized.sqlite: what queries need beside the counts. That is the smoothing, the unigram level,
 * and a summary of each context with so many followers that reading them all would be slow. */
#ifndef REDUCER_DATABASE_NORMALIZED_H
#define REDUCER_DATABASE_NORMALIZED_H

#include "common/model/merged_model.h"
#include "mapper/text/tokenizer.h"

void normalized_load(const struct merged_model *model, enum tokenizer_kind tokenizer,
                     const char *path);

#endif
