/* Brings the work directory in line with the planner's decisions. It deletes only temporary files,
 * and files that the ledger lists: those that some plan of ours set out to make here. A
 * stranger's file that has the name of a work file is renamed. */
#ifndef RUNNER_PLAN_HOUSEKEEPING_H
#define RUNNER_PLAN_HOUSEKEEPING_H

#include "runner/graph/graph.h"

/* With `whole_job`, no more tasks will be declared, and the files of earlier plans are removed. */
void housekeeping_prepare(struct graph *graph, bool whole_job);
/* Removes what killed tasks left half-written. Call it only while no task runs. */
void housekeeping_remove_temporaries(const struct graph *graph);
/* Removes a scratch file that has no more readers. */
void housekeeping_remove_scratch(const struct graph *graph, struct file *file);

#endif
