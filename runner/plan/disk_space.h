#ifndef RUNNER_PLAN_DISK_SPACE_H
#define RUNNER_PLAN_DISK_SPACE_H

#include "runner/graph/graph.h"

/* Compares the free space with what the tasks that have not started will need at their peak.
 * Estimates are rough, so it returns a refusal, to free(), only if under half of that is free.
 * Otherwise it returns NULL, after a warning if the disk is or will be nearly full. */
char *disk_space_check(const struct graph *graph);
/* What the files of the work directory take up now. */
uint64_t disk_space_in_use(void);

#endif
