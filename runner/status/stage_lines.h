/* The log's line for each stage. Stages overlap, and one may span phases, so a line waits until
 * a later stage is the first unfinished one, or the job ends. */
#ifndef RUNNER_STATUS_STAGE_LINES_H
#define RUNNER_STATUS_STAGE_LINES_H

#include "runner/graph/graph.h"

/* Prints the lines of the stages before `end_stage` that have had none. */
void stage_lines_print(const struct graph *graph, uint32_t end_stage);

#endif
