#include "runner/execute/task_command.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY_FLAG "--memory="

char *task_remote_path(const struct graph *graph, const struct file *file)
{
    return file->producer == NO_TASK ? format_string("sources/%td", file - graph->files)
                                     : format_string("%s", graph_string(graph, file->path));
}

static void put_range(struct buffer *words, const struct graph *graph,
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

static void put_tuning(struct buffer *words, const char *word, const struct host *host)
{
    if (!host->task_memory_bytes || strncmp(word, MEMORY_FLAG, strlen(MEMORY_FLAG)) != 0) {
        records_put(words, word);
        return;
    }
    char *own = format_string(MEMORY_FLAG "%" PRIu64, host->task_memory_bytes);
    records_put(words, own);
    free(own);
}

void task_command_put(struct buffer *words, const struct graph *graph, const struct task *task,
                      const struct host *host)
{
    for (uint32_t i = 0; i < task->arguments.count; i++)
        records_put(words, graph_word(graph, task->arguments, i));
    for (uint32_t i = 0; i < task->tuning.count; i++)
        put_tuning(words, graph_word(graph, task->tuning, i), host);
    for (uint32_t i = 0; i < task->ranges.count; i++)
        put_range(words, graph, &graph->ranges[task->ranges.first + i], host != graph->hosts);
}
