#include "common/job/records.h"
#include "common/options.h"
#include "runner/execute/system.h"
#include "runner/execute/watcher.h"
#include "runner/graph/board.h"
#include "runner/status/status.h"

int main(int argc, char **argv)
{
    static struct string_list dispatcher;
    const struct command_spec command = {
        .usage = "watch-tasks -- COMMAND...",
        .summary = "Runs a command that starts the pending tasks of the current work directory,\n"
                   "whose numbers are on its stdin. Shows progress and ends a job that stalls.",
        .example = "watch-tasks -- parallel --ungroup run-task --number {}",
        .operands = &dispatcher,
    };
    options_parse(&command, argc, argv);
    if (dispatcher.count == 0)
        fail_usage("a command is required");
    string_list_add(&dispatcher, NULL);
    job_helper_start();
    const struct graph graph = board_open();
    status_open(graph_string(&graph, graph.job->out_directory));
    return watcher_run(&graph, dispatcher.items);
}
