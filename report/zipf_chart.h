/* How often a word occurs against its rank, on logarithmic axes. */
#ifndef REPORT_ZIPF_CHART_H
#define REPORT_ZIPF_CHART_H

#include "report/run.h"

/* Writes nothing if no run has a curve. */
void zipf_chart_write(FILE *page, const struct runs *runs);

#endif
