/* The page's conclusions, in words: each run's bottleneck, and how it compares with the first. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "report/run.h"

void verdicts_write(FILE *page, const struct runs *runs);

#endif
