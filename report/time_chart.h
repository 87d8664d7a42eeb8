/* A figure over the time of each run. */
#ifndef REPORT_TIME_CHART_H
#define REPORT_TIME_CHART_H

#include "report/run.h"

void time_chart_write_throughput(FILE *page, const struct runs *runs);
void time_chart_write_memory(FILE *page, const struct runs *runs);

#endif
