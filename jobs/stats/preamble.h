/* Tells the lines above a table's first row, which are skipped, from bad rows, which are not. */
#ifndef JOBS_STATS_PREAMBLE_H
#define JOBS_STATS_PREAMBLE_H

#include "jobs/stats/dialect.h"

/* Fills in the dialect from its format, and from its header if that is known already. `head` is the
 * part of the file to search. */
void preamble_skip(struct dialect *dialect, struct text file, struct text head, bool has_header);

#endif
