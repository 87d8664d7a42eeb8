/* Writes the model of the highest order as an ARPA file, one walk over the shards for each order.
 * Within a section the lines are in context order, whatever the number of shards. */
#ifndef SCORER_EXPORT_ARPA_H
#define SCORER_EXPORT_ARPA_H

#include "common/model/merged_model.h"

/* `backoff_paths` holds the file of each order from 1 up. `excluded` is a bit set of words whose
 * n-grams are left out, or NULL. */
void arpa_write(struct text_writer *out, const struct merged_model *model,
                const char *const *backoff_paths, const uint64_t *excluded);

#endif
