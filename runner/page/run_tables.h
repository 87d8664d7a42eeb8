/* Tables about one of the runs. One with no rows is left out. */
#ifndef RUNNER_PAGE_RUN_TABLES_H
#define RUNNER_PAGE_RUN_TABLES_H

#include "runner/page/run.h"

typedef void run_table(FILE *page, const struct runs *runs, const struct run *run);

run_table table_of_stages;
/* Marks the followers that the first run does not suggest in the same context. */
run_table table_of_suggestions;
run_table table_of_inputs;
run_table table_of_hosts;

#endif
