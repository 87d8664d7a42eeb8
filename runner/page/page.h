/* The whole page: one file that runs no script and fetches nothing. */
#ifndef RUNNER_PAGE_PAGE_H
#define RUNNER_PAGE_PAGE_H

#include "runner/page/run.h"

void page_write(FILE *page, const struct runs *runs);

#endif
