/* The JSON tables of a directory that was built with --max-size, read as a keyboard reads them.
 * Of each entry only hashes are kept: its context's, and those of its first three followers. */
#ifndef QUERY_DIRECTORY_CAPPED_TABLES_H
#define QUERY_DIRECTORY_CAPPED_TABLES_H

#include "query/model.h"

/* Only maps the files, which are read on first use. Warns, and gives NULL, if one is missing. */
struct capped_tables *capped_tables_open(const char *directory, unsigned order);
/* NULL is allowed. */
void capped_tables_close(struct capped_tables *tables);
/* The word's place, from 0, in the entry of the longest context that the model's tables hold; 3 if
 * it is not among the first three. */
size_t capped_tables_place(struct model *model, const struct context *before, word_id word);

#endif
