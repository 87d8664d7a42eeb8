/* Writing HTML. Markup comes only from format strings, so whatever a run recorded stays text. */
#ifndef RUNNER_PAGE_HTML_H
#define RUNNER_PAGE_HTML_H

#include "common/fail.h"
#include "runner/page/run.h"

#include <stdio.h>

/* The format knows only %s, and escapes what it puts there. */
void html(FILE *page, const char *format, ...) PRINTF_LIKE(2);
/* The run's name beside its colour. */
void html_run_label(FILE *page, const struct run *run);
/* Opens a card about one run. It is headed by the title, and by the run where there are several. */
void html_open_card(FILE *page, const struct runs *runs, const struct run *run, const char *title);
/* Opens a card about all runs, with their legend where there are several. */
void html_open_chart(FILE *page, const struct runs *runs, const char *title);

#endif
