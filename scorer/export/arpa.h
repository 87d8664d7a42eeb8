/* --arpa: a back-off model as text. Within a section the lines are in context order. */
#ifndef SCORER_EXPORT_ARPA_H
#define SCORER_EXPORT_ARPA_H

#include "common/backoff/description.h"
#include "common/model/merged_model.h"

void arpa_write(struct text_writer *out, const struct description *description, size_t memory_bytes,
                const char *scratch_prefix);

/* The lines of one order, in the model's part, straight from the counts: a description would be as
 * big as they are. The first part of each order brings the headings, and the very last the file's
 * end. `backoff_paths` has a file for each part of each order below the highest; see backoffs.h. */
void arpa_write_section(struct text_writer *out, const struct merged_model *model, unsigned order,
                        const char *const *backoff_paths, const char *scratch_prefix);

#endif
