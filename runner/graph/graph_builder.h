/* Appends to a graph. Each call may move its arrays, so callers keep indexes, not pointers. */
#ifndef RUNNER_GRAPH_GRAPH_BUILDER_H
#define RUNNER_GRAPH_GRAPH_BUILDER_H

#include "runner/graph/big_array.h"
#include "runner/graph/graph.h"

/* The graph lives as long as the program. */
struct graph_builder {
    struct graph graph;
    struct big_array tasks, files, ranges, hosts, links, strings, path_table;
    uint32_t output_count;
};

struct graph_builder graph_builder_create(void);

string_id graph_add_string(struct graph_builder *builder, const char *string);
/* Both need the span to be empty, or the last that was added to. */
void graph_add_link(struct graph_builder *builder, struct span *span, uint32_t target);
void graph_add_range(struct graph_builder *builder, struct span *span, struct file_range range);
struct span graph_add_words(struct graph_builder *builder, const char *const *words, size_t count);
void graph_add_task(struct graph_builder *builder, const struct task *task);
void graph_add_host(struct graph_builder *builder, struct host host);

uint32_t graph_add_source(struct graph_builder *builder, const char *path, const char *name,
                          struct content content, uint64_t stamp);
/* An output of the task that is added next. */
void graph_add_output(struct graph_builder *builder, const char *path);
/* Fails unless a task makes it. */
uint32_t graph_find_output(const struct graph_builder *builder, const char *path);

#endif
