#include "common/options.h"
#include "common/units.h"
#include "runner/execute/system.h"
#include "runner/graph/graph_file.h"
#include "runner/publish/publisher.h"
#include "runner/status/stage_lines.h"
#include "runner/status/status.h"

static void print_summary(const struct graph *graph, const json_t *report)
{
    stage_lines_print(graph, graph->job->stop_stage + 1);
    struct short_text time = duration_text(json_number_value(json_object_get(report, "seconds")));
    if (graph->job->disposable)
        fprintf(stderr, "done in %s\n", time.text);
    else
        fprintf(stderr, "done in %s; results are in %s\n", time.text,
                graph_string(graph, graph->job->out_directory));
}

int main(int argc, char **argv)
{
    const struct command_spec command = {
        .usage = "publish-results",
        .summary = "Moves the results of the job in the current work directory into place, and\n"
                   "writes report.json. The runner calls it when all tasks are done.",
        .example = "cd model/work && publish-results",
    };
    options_parse(&command, argc, argv);
    job_helper_start();
    const struct graph graph = graph_file_open();
    const char *out_directory = graph_string(&graph, graph.job->out_directory);
    status_open(out_directory);
    content_hash_set_heartbeat(status_heartbeat);
    for (uint32_t i = 0; i < graph.job->input_count; i++)
        graph_check_source(&graph, &graph.files[i]);

    json_t *report = publisher_run(&graph);
    status_report(graph_stage_name(&graph, graph.job->stop_stage), 1, 0);
    if (!graph.job->quiet)
        print_summary(&graph, report);
    json_decref(report);
}
