#include "runner/remote/request.h"

#include "common/files.h"
#include "common/memory.h"
#include "common/slice.h"
#include "runner/execute/task_command.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct open_input {
    int fd;
    const char *name;
    uint64_t size_bytes, key;
};

static struct open_input announce(struct wire *wire, const struct graph *graph,
                                  const struct file *file, bool shared)
{
    struct stat status;
    const char *path = graph_string(graph, file->path);
    struct open_input input = {.fd = open(path, O_RDONLY | O_CLOEXEC), .name = path};
    if (input.fd < 0 || fstat(input.fd, &status) != 0)
        fail_errno("cannot read %s", path);
    input.size_bytes = (uint64_t)status.st_size;
    /* Not the recorded hash: a damaged copy must not stand in for the file once that is remade. */
    if (shared)
        input.key = (file_stamp(&status) + (uint64_t)(file - graph->files)) | UINT64_C(1) << 63;
    char *remote_path = task_remote_path(graph, file);
    wire_send(wire,
              (struct frame){FRAME_FILE, {input.size_bytes, input.key}, text_of(remote_path)});
    free(remote_path);
    return input;
}

static void send_whole(struct wire *wire, const struct graph *graph, const struct file *file,
                       bool shared)
{
    struct open_input input = announce(wire, graph, file, shared);
    if (!shared || !wire_expect(wire, FRAME_CACHED).numbers[0]) {
        wire_send_data(wire, input.fd, input.name, 0, input.size_bytes);
        wire_send(wire, (struct frame){.kind = FRAME_END});
    }
    close(input.fd);
}

/* The byte before a slice goes along, since it tells whether the slice starts inside a CRLF. */
static void send_slice(struct wire *wire, const struct graph *graph, bool with_head,
                       const struct file_range *range)
{
    struct open_input input = announce(wire, graph, &graph->files[range->file], false);
    uint64_t head_bytes = with_head ? min_u64(FILE_HEAD_BYTES, input.size_bytes) : 0;
    uint64_t start = max_u64(range->offset - (range->offset > 0), head_bytes);
    wire_send_data(wire, input.fd, input.name, 0, head_bytes);
    wire_send_data(wire, input.fd, input.name, start,
                   min_u64(range->offset + range->length, input.size_bytes));
    wire_send(wire, (struct frame){.kind = FRAME_END});
    close(input.fd);
}

/* For each file, how many tasks that hosts may run read it. */
static uint32_t *count_remote_readers(const struct graph *graph)
{
    uint32_t *readers = allocate(graph->count.files, sizeof *readers);
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++)
        for (uint32_t i = 0; task->remote && i < task->inputs.count; i++)
            readers[task_input(graph, task, i) - graph->files]++;
    return readers;
}

static void send_inputs(struct wire *wire, const struct graph *graph, const struct task *task)
{
    uint32_t *readers = count_remote_readers(graph);
    /* The files of the ranges are the last of the inputs. */
    for (uint32_t i = 0; i < task->inputs.count - task->ranges.count; i++) {
        const struct file *file = task_input(graph, task, i);
        send_whole(wire, graph, file, readers[file - graph->files] > 1);
    }
    free(readers);
    for (uint32_t i = 0; i < task->ranges.count; i++)
        send_slice(wire, graph, task->reads_heads, &graph->ranges[task->ranges.first + i]);
}

void request_send(struct wire *wire, const struct graph *graph, const struct task *task,
                  const struct host *host)
{
    send_inputs(wire, graph, task);
    for (uint32_t i = 0; i < task->outputs.count; i++) {
        const char *path = graph_string(graph, task_output(graph, task, i)->path);
        wire_send(wire, (struct frame){FRAME_OUTPUT, .text = text_of(path)});
    }
    struct buffer command = {0};
    task_command_put(&command, graph, task, host);
    wire_send(wire, (struct frame){FRAME_RUN, .text = {command.bytes, command.length}});
    free(command.bytes);
}
