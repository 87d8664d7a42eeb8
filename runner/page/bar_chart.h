/* Horizontal bars: a group for each name, and in it a bar for each run, with its figure. Of
 * a lone run's bars, all but the longest are pale. */
#ifndef RUNNER_PAGE_BAR_CHART_H
#define RUNNER_PAGE_BAR_CHART_H

#include "runner/page/figure.h"
#include "runner/page/run.h"

struct bar_chart {
    const char *title;
    json_t *names;    /* the groups, as keys */
    const char *list; /* where run_entry() finds each name */
    const char *key;  /* the figure within that entry; NULL if the entry is the figure */
    figure_format *format;
};

void bar_chart_write(FILE *page, const struct runs *runs, const struct bar_chart *chart);

#endif
