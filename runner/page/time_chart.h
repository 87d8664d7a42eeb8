/* A figure over the time of each run. */
#ifndef RUNNER_PAGE_TIME_CHART_H
#define RUNNER_PAGE_TIME_CHART_H

#include "runner/page/run.h"

void time_chart_write_throughput(FILE *page, const struct runs *runs);
void time_chart_write_memory(FILE *page, const struct runs *runs);

#endif
