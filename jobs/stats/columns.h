/* Finds the two columns that count, by the user's flags. */
#ifndef JOBS_STATS_COLUMNS_H
#define JOBS_STATS_COLUMNS_H

#include "jobs/stats/dialect.h"

/* Sets the format's columns, given its separator; and `header`, if a column is chosen by name.
 * Returns NULL, or why that fails, with a list of the columns, for the caller to free. */
char *columns_choose(struct text head, const struct dialect_flags *flags, struct row_format *format,
                     struct text *header);
/* Whether the flag, which may be NULL, counts as a number and yet another column has that header.
 */
bool column_number_is_other_heading(const struct dialect *dialect, const char *flag);

#endif
