/* Reads what the shell has declared (shell/tasks.sh) and the list of inputs into a graph. Both are
 * records (records.h) whose first word says what they declare. */
#ifndef RUNNER_GRAPH_DECLARATIONS_H
#define RUNNER_GRAPH_DECLARATIONS_H

#include "runner/graph/graph.h"

struct graph declarations_load(void);

#endif
