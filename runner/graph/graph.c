#include "runner/graph/graph.h"

#include "common/checksum.h"
#include "common/fail.h"
#include "common/files.h"
#include "common/input/formats/layout.h"

#include <string.h>

/* Raise this when a program's output changes for the same command and inputs. */
enum {
    WORK_FORMAT_VERSION = 2
};

static uint64_t mix_word(uint64_t key, const char *word)
{
    return checksum_bytes(word, strlen(word) + 1, key);
}

static uint64_t mix_pair(uint64_t key, uint64_t first, uint64_t second)
{
    return checksum_bytes((const uint64_t[]){first, second}, 2 * sizeof first, key);
}

uint32_t *graph_path_slot(const struct graph *graph, const char *path)
{
    for (uint64_t hash = mix_word(0, path);; hash++) {
        uint32_t *slot = &graph->path_table[hash & (graph->path_slots - 1)];
        if (!*slot || strcmp(graph_string(graph, graph->files[*slot - 1].path), path) == 0)
            return slot;
    }
}

struct file *graph_output_at(const struct graph *graph, const char *path)
{
    uint32_t entry = graph->path_slots ? *graph_path_slot(graph, path) : 0;
    return entry ? &graph->files[entry - 1] : NULL;
}

uint64_t task_key(const struct graph *graph, const struct task *task)
{
    uint64_t key = WORK_FORMAT_VERSION;
    for (uint32_t i = 0; i < task->arguments.count; i++)
        key = mix_word(key, graph_word(graph, task->arguments, i));
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        const struct file *file = task_input(graph, task, i);
        key = mix_pair(key, file->content.size_bytes, file->content.hash);
        /* An input's name says how it is read. */
        enum input_format format = input_format_by_name(graph_string(graph, file->name));
        if (format != FORMAT_TEXT)
            key = mix_pair(key, format, i);
    }
    for (uint32_t i = 0; i < task->ranges.count; i++) {
        const struct file_range *range = &graph->ranges[task->ranges.first + i];
        key = mix_word(key, graph_string(graph, range->flag));
        key = mix_pair(key, range->offset, range->length);
    }
    for (uint32_t i = 0; i < task->outputs.count; i++)
        key = mix_word(key, graph_string(graph, task_output(graph, task, i)->path));
    return key;
}

uint64_t task_input_bytes(const struct graph *graph, const struct task *task)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < task->inputs.count; i++)
        bytes += task_input(graph, task, i)->content.size_bytes;
    for (uint32_t i = 0; i < task->ranges.count; i++) {
        const struct file_range *range = &graph->ranges[task->ranges.first + i];
        bytes -= graph->files[range->file].content.size_bytes - range->length;
    }
    return bytes;
}

void graph_check_source(const struct graph *graph, struct file *file)
{
    const char *path = graph_string(graph, file->path);
    struct stat status = {0};
    if (stat(path, &status) == 0 && file_stamp(&status) == file->stamp)
        return;
    /* A chmod or a new link also changes the stamp. */
    if (graph->job->disposable || !content_matches(path, graph->job->workers, file->content))
        fail("%s changed during the run; run the command again once it is whole",
             graph_string(graph, file->name));
    file->stamp = file_stamp(&status);
}
