#include "runner/status/stage_lines.h"

#include "common/units.h"
#include "runner/status/stage_tally.h"

#include <stdio.h>
#include <stdlib.h>

static void print_line(const struct graph *graph, uint32_t stage)
{
    struct stage_tally tally = {0};
    uint64_t read_bytes = 0;
    unsigned reused = 0;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (task->stage != stage)
            continue;
        if (task_is_scheduled(task) || task->ran_in_earlier_phase) {
            stage_tally_add(&tally,
                            (struct task_period){task->started, task->ended, task->memory_bytes});
            read_bytes += task_input_bytes(graph, task);
        } else {
            reused++;
        }
    }
    char others[32] = "";
    if (reused)
        snprintf(others, sizeof others, " (%u more reused)", reused);
    if (tally.count)
        fprintf(stderr, "%-10s %7s  %zu task%s%s, %s in, %s of memory\n",
                graph_stage_name(graph, stage), duration_text(stage_tally_seconds(&tally)).text,
                tally.count, tally.count == 1 ? "" : "s", others, size_text(read_bytes).text,
                size_text(stage_tally_peak_memory(&tally)).text);
    else if (reused)
        fprintf(stderr, "%-10s %7s\n", graph_stage_name(graph, stage), "reused");
    free(tally.periods);
}

void stage_lines_print(const struct graph *graph, uint32_t end_stage)
{
    struct job *job = graph->job;
    for (uint32_t stage = job->logged_stages; !job->quiet && stage < end_stage; stage++)
        print_line(graph, stage);
    job->logged_stages = end_stage;
}
