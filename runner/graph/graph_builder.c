#include "runner/graph/graph_builder.h"

#include "common/memory.h"

#include <string.h>

struct graph_builder graph_builder_create(void)
{
    struct graph_builder builder = {.graph.job = allocate(1, sizeof(struct job)),
                                    .work_files = json_object()};
    graph_add_string(&builder, "");
    return builder;
}

struct graph graph_builder_finish(struct graph_builder *builder)
{
    json_decref(builder->work_files);
    return builder->graph;
}

static void *append(void *items, uint32_t *count, size_t *capacity, const void *added,
                    size_t added_count, size_t item_bytes)
{
    if (added_count >= UINT32_MAX - *count)
        fail("the job has too many tasks and files; use fewer --shards");
    items = grow_array(items, capacity, *count + added_count, item_bytes);
    memcpy((char *)items + *count * item_bytes, added, added_count * item_bytes);
    *count += (uint32_t)added_count;
    return items;
}

string_id graph_add_string(struct graph_builder *builder, const char *string)
{
    struct graph *graph = &builder->graph;
    string_id id = graph->count.string_bytes;
    graph->strings = append(graph->strings, &graph->count.string_bytes, &builder->string_capacity,
                            string, strlen(string) + 1, 1);
    return id;
}

void graph_add_link(struct graph_builder *builder, struct span *span, uint32_t target)
{
    struct graph *graph = &builder->graph;
    graph->links = append(graph->links, &graph->count.links, &builder->link_capacity, &target, 1,
                          sizeof target);
    span->first = graph->count.links - ++span->count;
}

void graph_add_range(struct graph_builder *builder, struct span *span, struct file_range range)
{
    struct graph *graph = &builder->graph;
    graph->ranges = append(graph->ranges, &graph->count.ranges, &builder->range_capacity, &range, 1,
                           sizeof range);
    span->first = graph->count.ranges - ++span->count;
}

struct span graph_add_words(struct graph_builder *builder, const char *const *words, size_t count)
{
    struct span span = {0};
    for (size_t i = 0; i < count; i++)
        graph_add_link(builder, &span, graph_add_string(builder, words[i]));
    return span;
}

void graph_add_task(struct graph_builder *builder, const struct task *task)
{
    struct graph *graph = &builder->graph;
    graph->tasks =
        append(graph->tasks, &graph->count.tasks, &builder->task_capacity, task, 1, sizeof *task);
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        task_input(graph, task, i)->reader_count++;
        task_input(graph, task, i)->remote_reader_count += task->remote;
    }
}

void graph_add_host(struct graph_builder *builder, struct host host)
{
    struct graph *graph = &builder->graph;
    graph->hosts =
        append(graph->hosts, &graph->count.hosts, &builder->host_capacity, &host, 1, sizeof host);
}

static uint32_t add_file(struct graph_builder *builder, const struct file *file)
{
    struct graph *graph = &builder->graph;
    graph->files =
        append(graph->files, &graph->count.files, &builder->file_capacity, file, 1, sizeof *file);
    return graph->count.files - 1;
}

uint32_t graph_add_source(struct graph_builder *builder, const char *path, const char *name,
                          struct content content, uint64_t stamp)
{
    struct file file = {.path = graph_add_string(builder, path),
                        .producer = NO_TASK,
                        .content = content,
                        .stamp = stamp,
                        .presence = FILE_INTACT};
    file.name = graph_add_string(builder, name);
    return add_file(builder, &file);
}

void graph_add_output(struct graph_builder *builder, const char *path)
{
    if (json_object_get(builder->work_files, path))
        fail("two tasks of the job make %s", path);
    string_id id = graph_add_string(builder, path);
    struct file file = {.path = id, .name = id, .producer = builder->graph.count.tasks};
    json_object_set_new_nocheck(builder->work_files, path, json_integer(add_file(builder, &file)));
}

uint32_t graph_find_output(const struct graph_builder *builder, const char *path)
{
    const json_t *index = json_object_get(builder->work_files, path);
    if (!index)
        fail("the job uses %s, which no earlier task makes", path);
    return (uint32_t)json_integer_value(index);
}
