#include "runner/schedule/describe_task.h"

#include "common/files.h"
#include "common/job/layout.h"
#include "common/job/records.h"
#include "common/slice.h"
#include "runner/execute/task_record.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define MEMORY_FLAG "--memory="

enum {
    LIST_BLOCK_BYTES = 64 << 10
};

struct description {
    const struct graph *graph;
    const struct task *task;
    struct task_record record;
    struct string_list owned;
};

static const char *keep(struct description *description, char *string)
{
    string_list_add(&description->owned, string);
    return string;
}

/* A host has a work directory of its own, which also holds its copies of the user's files. */
static const char *path_for_task(struct description *description, const struct file *file)
{
    const struct graph *graph = description->graph;
    return *description->record.login && file->producer == NO_TASK
               ? keep(description, format_string("sources/%td", file - graph->files))
               : graph_string(graph, file->path);
}

static void add_range(struct description *description, const struct file_range *range)
{
    const struct graph *graph = description->graph;
    const struct file *file = &graph->files[range->file];
    struct string_list *command = &description->record.command;
    string_list_add(command, range->flag ? graph_string(graph, range->flag) : "--slice");
    string_list_add(command, path_for_task(description, file));
    if (range->flag)
        return;
    string_list_add(command, graph_string(graph, file->name));
    string_list_add(command, keep(description, format_string("%" PRIu64, range->offset)));
    string_list_add(command, keep(description, format_string("%" PRIu64, range->length)));
}

static void add_command(struct description *description)
{
    const struct graph *graph = description->graph;
    const struct task *task = description->task;
    bool as_declared = task->host == 0 && (task->alone || task->slots == 1);
    for (uint32_t i = 0; i < task->arguments.count; i++)
        string_list_add(&description->record.command, graph_word(graph, task->arguments, i));
    for (uint32_t i = 0; i < task->tuning.count; i++) {
        const char *word = graph_word(graph, task->tuning, i);
        if (!as_declared && strncmp(word, MEMORY_FLAG, strlen(MEMORY_FLAG)) == 0)
            word = keep(description,
                        format_string(MEMORY_FLAG "%" PRIu64, task_memory_share(graph, task)));
        string_list_add(&description->record.command, word);
    }
    for (uint32_t i = 0; i < task->ranges.count; i++)
        add_range(description, &graph->ranges[task->ranges.first + i]);
}

static void add_shipment(struct description *description, uint32_t input)
{
    const struct graph *graph = description->graph;
    const struct task *task = description->task;
    const struct file *file = task_input(graph, task, input);
    struct shipment shipment = {graph_string(graph, file->path), path_for_task(description, file),
                                .length = INT64_MAX};
    /* The files of the ranges are the last of the inputs. */
    uint32_t whole_files = task->inputs.count - task->ranges.count;
    if (input >= whole_files) {
        const struct file_range *range = &graph->ranges[task->ranges.first + input - whole_files];
        shipment.offset = range->offset;
        shipment.length = range->length;
        shipment.head_bytes = task->reads_heads ? FILE_HEAD_BYTES : 0;
    } else if (file->remote_reader_count > 1) {
        shipment.shared_id = (uint64_t)(file - graph->files) + 1;
    }
    task_record_add_shipment(&description->record, shipment);
}

/* There may be millions, so they go to a file of their own. */
static void list_inputs(struct description *description)
{
    const struct graph *graph = description->graph;
    const struct task *task = description->task;
    const char *path = description->record.standard_input =
        keep(description, format_string(RUN_DIRECTORY "/stdin-%td", task - graph->tasks));
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    struct buffer words = {0};
    for (uint32_t i = 0; fd >= 0 && i < task->inputs.count; i++) {
        records_put(&words, graph_string(graph, task_input(graph, task, i)->path));
        records_put(&words, graph_string(graph, task_input(graph, task, i)->name));
        if (words.length < LIST_BLOCK_BYTES && i + 1 < task->inputs.count)
            continue;
        if (!write_fully(fd, words.bytes, words.length))
            fail_errno("cannot write %s", path);
        words.length = 0;
    }
    if (fd < 0 || close(fd) != 0)
        fail_errno("cannot write %s", path);
    free(words.bytes);
}

void describe_task(const struct graph *graph, const struct task *task, const char *record_path)
{
    const struct job *job = graph->job;
    const struct host *host = &graph->hosts[task->host];
    struct description description = {
        graph, task,
        .record = {
            .bin_directory = graph_string(graph, job->bin_directory),
            .standard_input = "",
            .login = "",
            .hash_threads = job->on_nodes ? task->slots : job->workers,
            .stall_seconds = job->stall_seconds,
            .on_node = job->on_nodes,
        }};
    struct task_record *record = &description.record;
    if (job->disposable)
        record->hash_threads = 0;
    if (host->login)
        record->login =
            keep(&description, format_string("connection=%" PRIu32 "; %s", task->connection,
                                             graph_string(graph, host->login)));
    if (task->lists_inputs)
        list_inputs(&description);
    add_command(&description);
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        const struct file *file = task_input(graph, task, i);
        if (job->on_nodes && file->producer != NO_TASK)
            string_list_add(&record->inputs, graph_string(graph, file->path));
        if (host->login)
            add_shipment(&description, i);
    }
    for (uint32_t i = 0; i < task->outputs.count; i++)
        string_list_add(&record->outputs, graph_string(graph, task_output(graph, task, i)->path));
    task_record_write(record, record_path);
    task_record_free(record);
    string_list_free_all(&description.owned);
}
