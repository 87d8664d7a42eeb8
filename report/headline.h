/* The few figures that sum a run up, as tiles with a line for each run. */
#ifndef REPORT_HEADLINE_H
#define REPORT_HEADLINE_H

#include "report/run.h"

void headline_write(FILE *page, const struct runs *runs);

#endif
