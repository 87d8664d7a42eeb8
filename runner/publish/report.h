/* report.json, as docs/internals/runner.md describes it: from the markers, so that a reused stage
 * keeps its figures, and from the journal of this invocation. */
#ifndef RUNNER_PUBLISH_REPORT_H
#define RUNNER_PUBLISH_REPORT_H

#include "common/job/manifest.h"
#include "common/output_file.h"
#include "runner/graph/graph.h"

#include <jansson.h>

/* Also shows the warnings of reused tasks, which still hold. */
json_t *report_build(const struct graph *graph, const struct manifest *results);
/* Commits the file. */
void report_write(const json_t *report, struct output_file *file);

#endif
