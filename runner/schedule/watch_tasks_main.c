#include "common/options.h"
#include "lib/base/bytes.h"
#include "runner/execute/system.h"
#include "runner/graph/graph_file.h"
#include "runner/schedule/watcher.h"
#include "runner/status/status.h"

int main(int argc, char **argv)
{
    static struct string_list back_end;
    bool queues = false;
    const struct option_spec options[] = {
        {"--queues", OPTION_FLAG, &queues, OPTIONAL, "COMMAND bounds the tasks at once by itself"},
    };
    const struct command_spec command = {
        .usage = "watch-tasks [--queues] -- COMMAND...",
        .summary =
            "Feeds the pending tasks of the current work directory to a back end, each as\n"
            "its inputs are made. Writes markers, shows progress and ends a job that stalls.",
        .example = "watch-tasks --queues -- parallel --ungroup --colsep ' ' run-task {1}",
        COMMAND_OPTIONS(options),
        .operands = &back_end,
    };
    options_parse(&command, argc, argv);
    if (back_end.count == 0)
        fail_usage("a command is required");
    string_list_add(&back_end, NULL);
    job_helper_start();
    keep_descriptors_from_children();
    const struct graph graph = graph_file_open();
    status_open(graph_string(&graph, graph.job->out_directory));
    return watcher_run(&graph, back_end.items, queues);
}
