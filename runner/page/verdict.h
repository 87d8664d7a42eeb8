/* The page's conclusions, in words: each run's bottleneck, and how it compares with the first. */
#ifndef RUNNER_PAGE_VERDICT_H
#define RUNNER_PAGE_VERDICT_H

#include "runner/page/run.h"

void verdicts_write(FILE *page, const struct runs *runs);

#endif
