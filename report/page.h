/* The whole page: one file that runs no script and fetches nothing. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "report/run.h"

void page_write(FILE *page, const struct runs *runs);

#endif
