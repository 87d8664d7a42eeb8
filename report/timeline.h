/* When each task of a run ran, in a lane for each stage. It shows how the stages overlap. */
#ifndef REPORT_TIMELINE_H
#define REPORT_TIMELINE_H

#include "report/run.h"

/* Writes nothing if every task was reused. */
void timeline_write(FILE *page, const struct runs *runs, const struct run *run);

#endif
