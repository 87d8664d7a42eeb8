/* Tables about one of the runs. One with no rows is left out. */
#ifndef REPORT_RUN_TABLES_H
#define REPORT_RUN_TABLES_H

#include "report/run.h"

typedef void run_table(FILE *page, const struct runs *runs, const struct run *run);

run_table table_of_stages;
/* Marks the followers that the first run does not suggest in the same context. */
run_table table_of_suggestions;
run_table table_of_inputs;
run_table table_of_hosts;

#endif
