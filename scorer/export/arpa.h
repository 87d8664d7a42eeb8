/* --arpa: a back-off model as text. Within a section the lines are in context order. */
#ifndef SCORER_EXPORT_ARPA_H
#define SCORER_EXPORT_ARPA_H

#include "common/backoff/description.h"
#include "common/model/merged_model.h"

void arpa_write(struct text_writer *out, const struct description *description, size_t memory_bytes,
                const char *scratch_prefix);

/* The whole model of the counts, without the detour of a description, which would be as big as
 * they are. `backoff_paths` has a file for each order below the highest; see backoffs.h. */
void arpa_write_counts(struct text_writer *out, const struct merged_model *model,
                       const char *const *backoff_paths);

#endif
