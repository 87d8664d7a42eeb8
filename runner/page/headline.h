/* The few figures that sum a run up, as tiles with a line for each run. */
#ifndef RUNNER_PAGE_HEADLINE_H
#define RUNNER_PAGE_HEADLINE_H

#include "runner/page/run.h"

void headline_write(FILE *page, const struct runs *runs);

#endif
