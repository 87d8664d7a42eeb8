/* How a task shows the runner that it is alive and how far it is. The runner names a small file in
 * SPILLGRAM_PROGRESS, which both map; without it these calls do nothing. */
#ifndef COMMON_PROGRESS_H
#define COMMON_PROGRESS_H

#include <stdint.h>

struct progress {
    uint64_t ticks; /* grows whenever work gets done; a task whose ticks stand still is stalled */
    uint64_t done, total; /* in any unit; total is 0 where the task cannot tell */
};

/* Both are cheap enough to call for every block. Writing an output file ticks by itself. */
void progress_tick(void);
void progress_report(uint64_t done, uint64_t total);

#endif
