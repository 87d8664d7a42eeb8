/* Tables with a column for each run, which mark what differs from the first. One with no rows is
 * left out. */
#ifndef RUNNER_PAGE_COMPARISON_TABLES_H
#define RUNNER_PAGE_COMPARISON_TABLES_H

#include "runner/page/run.h"

void table_of_settings(FILE *page, const struct runs *runs);
void table_of_totals(FILE *page, const struct runs *runs);
void table_of_outputs(FILE *page, const struct runs *runs);

#endif
