/* When each task of a run ran, in a lane for each stage. It shows how the stages overlap. */
#ifndef RUNNER_PAGE_TIMELINE_H
#define RUNNER_PAGE_TIMELINE_H

#include "runner/page/run.h"

/* Writes nothing if every task was reused. */
void timeline_write(FILE *page, const struct runs *runs, const struct run *run);

#endif
