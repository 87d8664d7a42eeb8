#include "runner/task_command.h"

#include "common/memory.h"

#include <stdlib.h>

char *task_remote_path(const struct graph *graph, const struct file *file)
{
    return file->producer == NO_TASK ? format_string("sources/%td", file - graph->files)
                                     : format_string("%s", graph_string(graph, file->path));
}

static void put_range(struct record_writer *words, const struct graph *graph,
                      const struct file_range *range, bool for_host)
{
    const struct file *file = &graph->files[range->file];
    char *remote_path = task_remote_path(graph, file);
    records_put(words, range->flag ? graph_string(graph, range->flag) : "--slice");
    records_put(words, for_host ? remote_path : graph_string(graph, file->path));
    free(remote_path);
    if (range->flag)
        return;
    records_put(words, graph_string(graph, file->name));
    record_put_number(words, range->offset);
    record_put_number(words, range->length);
}

void task_command_put(struct record_writer *words, const struct graph *graph,
                      const struct task *task, bool for_host)
{
    for (uint32_t i = 0; i < task->arguments.count; i++)
        records_put(words, graph_word(graph, task->arguments, i));
    for (uint32_t i = 0; i < task->tuning.count; i++)
        records_put(words, graph_word(graph, task->tuning, i));
    for (uint32_t i = 0; i < task->ranges.count; i++)
        put_range(words, graph, &graph->ranges[task->ranges.first + i], for_host);
}
