#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/options.h"
#include "lib/base/bytes.h"
#include "runner/execute/system.h"
#include "runner/graph/declarations.h"
#include "runner/graph/graph_file.h"
#include "runner/plan/disk_space.h"
#include "runner/plan/housekeeping.h"
#include "runner/plan/planner.h"
#include "runner/publish/publisher.h"
#include "runner/status/status.h"

#include <stdlib.h>

static size_t count_pending(const struct graph *graph)
{
    size_t count = 0;
    for (uint32_t i = 0; i < graph->count.tasks; i++)
        count += graph->tasks[i].state == TASK_PENDING;
    char *line = format_string("%zu\n", count);
    if (!replace_file_unsynced(PENDING_PATH, text_of(line)))
        fail_errno("cannot write %s", PENDING_PATH);
    free(line);
    return count;
}

int main(int argc, char **argv)
{
    uint64_t retries = 0;
    bool whole_job = false;
    const struct option_spec options[] = {
        {"--retries N", OPTION_NUMBER, &retries, OPTIONAL, "times that a task has found damage"},
        {"--whole-job", OPTION_FLAG, &whole_job, OPTIONAL, "no more tasks will be declared"},
    };
    const struct command_spec command = {
        .usage = "plan-tasks [--retries N] [--whole-job]",
        .summary = "Decides which of the tasks declared in the current work directory must run,\n"
                   "and writes their number to " PENDING_PATH ".",
        .example = "plan-tasks --whole-job",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    options_check_range("--retries", retries, TRUST_CHECKED_FILES, TRUST_THIS_RUN);
    job_helper_start();

    static struct graph graph;
    graph = declarations_load();
    status_open(graph_string(&graph, graph.job->out_directory));
    content_hash_set_heartbeat(status_heartbeat);
    publisher_check_destinations(&graph);
    planner_decide(&graph, (enum trust)retries);
    housekeeping_prepare(&graph, whole_job);
    char *refusal = count_pending(&graph) ? disk_space_check(&graph) : NULL;
    if (refusal)
        status_fail("failed", "%s", refusal);
    graph_file_save(&graph);
}
