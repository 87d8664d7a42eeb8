/* A pack as a model for the queries, through libspillgram. An ARPA file is first built into a pack
 * that keeps its numbers exactly. */
#ifndef QUERY_PACK_MODEL_H
#define QUERY_PACK_MODEL_H

#include "query/model.h"

/* NULL if the file is no pack. */
struct model *pack_model_open(const struct model_request *request);
struct model *pack_model_from_arpa(const struct model_request *request,
                                   const struct text_settings *text);

#endif
