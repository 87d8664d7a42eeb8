/* --arpa: a back-off model as text. Within a section the lines are in context order. */
#ifndef SCORER_EXPORT_ARPA_H
#define SCORER_EXPORT_ARPA_H

#include "common/backoff/description.h"
#include "common/model/merged_model.h"

void arpa_write(struct text_writer *out, bool second_core, const struct description *description,
                size_t memory_bytes, const char *scratch_prefix);

/* The lines of one order, in the model's part, straight from the counts: a description would be as
 * big as they are. The first part of each order brings the headings, and the very last the file's
 * end. For `backoff_paths`, see backoffs.h. */
void arpa_write_section(struct text_writer *out, bool second_core, const struct merged_model *model,
                        unsigned order, struct string_list backoff_paths,
                        const char *scratch_prefix);

#endif
