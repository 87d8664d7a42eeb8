#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/options.h"
#include "common/text_writer.h"
#include "lib/base/bytes.h"
#include "runner/execute/system.h"
#include "runner/graph/board.h"
#include "runner/graph/declarations.h"
#include "runner/plan/disk_space.h"
#include "runner/plan/housekeeping.h"
#include "runner/plan/planner.h"
#include "runner/publish/publisher.h"
#include "runner/status/status.h"

#include <stdlib.h>

static size_t list_pending(const struct graph *graph)
{
    char *lines = allocate(graph->count.tasks, DECIMAL_MAX_BYTES + 1), *end = lines;
    size_t count = 0;
    for (uint32_t i = 0; i < graph->count.tasks; i++) {
        if (graph->tasks[i].state == TASK_PENDING) {
            end = put_decimal(end, i);
            *end++ = '\n';
            count++;
        }
    }
    if (!replace_file_unsynced(PENDING_PATH, (struct text){lines, (size_t)(end - lines)}))
        fail_errno("cannot write %s", PENDING_PATH);
    free(lines);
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
                   "and lists them in " PENDING_PATH ".",
        .example = "plan-tasks --whole-job",
        .options = options,
        .option_count = LENGTH_OF(options),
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
    char *refusal = list_pending(&graph) ? disk_space_check(&graph) : NULL;
    if (refusal)
        status_fail("failed", "%s", refusal);
    board_save(&graph);
}
