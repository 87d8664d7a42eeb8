/* The graph as a file, which the runner's programs map and change, one after another. It holds raw
 * structs, since it never outlives an invocation or leaves this machine: what lasts is in the
 * markers. */
#ifndef RUNNER_GRAPH_GRAPH_FILE_H
#define RUNNER_GRAPH_GRAPH_FILE_H

#include "runner/graph/graph.h"

void graph_file_save(const struct graph *graph);
bool graph_file_exists(void);
struct graph graph_file_open(void);

#endif
