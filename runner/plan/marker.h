/* markers/TASK: the proof that a task finished, and what it made from what. It is a checksummed
 * file (checksummed_file.h) of one JSON object. It holds no absolute path, so a work directory can
 * move. */
#ifndef RUNNER_PLAN_MARKER_H
#define RUNNER_PLAN_MARKER_H

#include "runner/graph/graph.h"

#include <jansson.h>

/* What running a task's program cost, and what it printed. */
struct task_outcome {
    double cpu_seconds;
    uint64_t peak_memory_bytes;
    json_t *findings; /* may be NULL */
};

struct marker {
    json_t *json; /* owns all that is below */
    uint64_t key, run_id, checksum;
    double started, ended;
    const char *host;
    struct task_outcome outcome;
    json_t *outputs;
};

/* Records the task as the graph now has it. */
void marker_write(const struct graph *graph, const struct task *task, const char *host,
                  const struct task_outcome *outcome);
/* Returns false if the marker is missing or damaged. */
bool marker_read(const char *task_name, struct marker *marker);
void marker_free(struct marker *marker);
bool marker_exists(const char *task_name);
bool marker_remove(const char *task_name);

size_t marker_output_count(const struct marker *marker);
const char *marker_output_path(const struct marker *marker, size_t index);
struct content marker_output_content(const struct marker *marker, size_t index);

#endif
