/* The graph as a file that the processes of one phase map and change together. It holds raw
 * structs, since it never outlives an invocation: what lasts is in the markers. */
#ifndef RUNNER_GRAPH_BOARD_H
#define RUNNER_GRAPH_BOARD_H

#include "runner/graph/graph.h"

void board_save(const struct graph *graph);
bool board_exists(void);
struct graph board_open(void);

void board_announce_change(const struct graph *graph);
/* Sleeps until `changes` is no longer `seen`, or for a moment. */
void board_await_change(const struct graph *graph, uint32_t seen);

#endif
