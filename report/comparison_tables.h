/* Tables with a column for each run, which mark what differs from the first. One with no rows is
 * left out. */
#ifndef REPORT_COMPARISON_TABLES_H
#define REPORT_COMPARISON_TABLES_H

#include "report/run.h"

void table_of_settings(FILE *page, const struct runs *runs);
void table_of_totals(FILE *page, const struct runs *runs);
void table_of_outputs(FILE *page, const struct runs *runs);

#endif
