/* How often a word occurs against its rank, on logarithmic axes. */
#ifndef RUNNER_PAGE_ZIPF_CHART_H
#define RUNNER_PAGE_ZIPF_CHART_H

#include "runner/page/run.h"

/* Writes nothing if no run has a curve. */
void zipf_chart_write(FILE *page, const struct runs *runs);

#endif
