/* Shows how a phase is going: a bar on a terminal or plain lines in a log, a line for each stage
 * that ends, the status file, and the samples of the report's throughput. */
#ifndef RUNNER_STATUS_PROGRESS_VIEW_H
#define RUNNER_STATUS_PROGRESS_VIEW_H

#include "runner/graph/graph.h"

struct progress_view {
    const struct graph *graph;
    bool on_terminal, bar_shown;
    uint32_t stage;
    double stage_began, stage_began_at_fraction;
    double next_bar, next_line, next_status, next_sample, next_disk_walk;
    double last_sample, last_sample_bytes;
    uint64_t disk_bytes;
};

struct progress_view progress_view_create(const struct graph *graph);
/* Returns whether a stage has begun since the last call. */
bool progress_view_update(struct progress_view *view, double idle_seconds);
/* Makes way for a message. */
void progress_view_clear(struct progress_view *view);

#endif
