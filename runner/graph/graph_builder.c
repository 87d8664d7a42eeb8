#include "runner/graph/graph_builder.h"

#include "common/memory.h"

#include <string.h>

enum {
    FIRST_PATH_SLOTS = 64
};

struct graph_builder graph_builder_create(void)
{
    struct graph_builder builder = {.graph.job = allocate(1, sizeof(struct job))};
    graph_add_string(&builder, "");
    return builder;
}

static void *append(struct big_array *array, uint32_t *count, const void *added, size_t added_count,
                    size_t item_bytes)
{
    if (added_count >= UINT32_MAX - *count)
        fail("the job has too many tasks and files; use fewer --shards");
    char *items = big_array_reserve(array, (*count + added_count) * item_bytes);
    memcpy(items + *count * item_bytes, added, added_count * item_bytes);
    *count += (uint32_t)added_count;
    return items;
}

string_id graph_add_string(struct graph_builder *builder, const char *string)
{
    struct graph *graph = &builder->graph;
    string_id id = graph->count.string_bytes;
    graph->strings =
        append(&builder->strings, &graph->count.string_bytes, string, strlen(string) + 1, 1);
    return id;
}

void graph_add_link(struct graph_builder *builder, struct span *span, uint32_t target)
{
    struct graph *graph = &builder->graph;
    graph->links = append(&builder->links, &graph->count.links, &target, 1, sizeof target);
    span->first = graph->count.links - ++span->count;
}

void graph_add_range(struct graph_builder *builder, struct span *span, struct file_range range)
{
    struct graph *graph = &builder->graph;
    graph->ranges = append(&builder->ranges, &graph->count.ranges, &range, 1, sizeof range);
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
    graph->tasks = append(&builder->tasks, &graph->count.tasks, task, 1, sizeof *task);
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        task_input(graph, task, i)->reader_count++;
        task_input(graph, task, i)->remote_reader_count += task->remote;
    }
}

void graph_add_host(struct graph_builder *builder, struct host host)
{
    struct graph *graph = &builder->graph;
    graph->hosts = append(&builder->hosts, &graph->count.hosts, &host, 1, sizeof host);
}

static uint32_t add_file(struct graph_builder *builder, const struct file *file)
{
    struct graph *graph = &builder->graph;
    graph->files = append(&builder->files, &graph->count.files, file, 1, sizeof *file);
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

/* Keeps the table at most half full. */
static void make_room_for_output(struct graph_builder *builder)
{
    struct graph *graph = &builder->graph;
    if (++builder->output_count * (size_t)2 <= graph->path_slots)
        return;
    graph->path_slots = graph->path_slots ? 2 * graph->path_slots : FIRST_PATH_SLOTS;
    big_array_free(&builder->path_table);
    builder->path_table = (struct big_array){0};
    graph->path_table =
        big_array_reserve(&builder->path_table, graph->path_slots * sizeof(uint32_t));
    for (uint32_t i = 0; i < graph->count.files; i++)
        if (graph->files[i].producer != NO_TASK)
            *graph_path_slot(graph, graph_string(graph, graph->files[i].path)) = i + 1;
}

void graph_add_output(struct graph_builder *builder, const char *path)
{
    make_room_for_output(builder);
    uint32_t *slot = graph_path_slot(&builder->graph, path);
    if (*slot)
        fail("two tasks of the job make %s", path);
    string_id id = graph_add_string(builder, path);
    struct file file = {.path = id, .name = id, .producer = builder->graph.count.tasks};
    *slot = add_file(builder, &file) + 1;
}

uint32_t graph_find_output(const struct graph_builder *builder, const char *path)
{
    const struct file *file = graph_output_at(&builder->graph, path);
    if (!file)
        fail("the job uses %s, which no earlier task makes", path);
    return (uint32_t)(file - builder->graph.files);
}
