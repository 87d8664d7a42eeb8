#include "runner/graph/graph_file.h"

#include "common/fail.h"
#include "common/files.h"
#include "common/job/layout.h"
#include "lib/base/bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

void graph_file_save(const struct graph *graph)
{
    /* In order of falling alignment, so that no padding is needed. */
    const struct text parts[] = {
        {(const char *)&graph->count, sizeof graph->count},
        {(const char *)graph->job, sizeof *graph->job},
        {(const char *)graph->tasks, graph->count.tasks * sizeof *graph->tasks},
        {(const char *)graph->files, graph->count.files * sizeof *graph->files},
        {(const char *)graph->ranges, graph->count.ranges * sizeof *graph->ranges},
        {(const char *)graph->hosts, graph->count.hosts * sizeof *graph->hosts},
        {(const char *)graph->links, graph->count.links * sizeof *graph->links},
        {graph->strings, graph->count.string_bytes},
    };
    remove_file(GRAPH_PATH);
    int fd = open(GRAPH_PATH, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool written = fd >= 0;
    for (size_t i = 0; written && i < LENGTH_OF(parts); i++)
        written = write_fully(fd, parts[i].bytes, parts[i].length);
    if (!written || close(fd) != 0)
        fail_errno("cannot write %s", GRAPH_PATH);
}

bool graph_file_exists(void)
{
    return access(GRAPH_PATH, F_OK) == 0;
}

static void *take_part(char **cursor, size_t count, size_t item_bytes)
{
    void *part = *cursor;
    *cursor += count * item_bytes;
    return part;
}

struct graph graph_file_open(void)
{
    struct stat status;
    int fd = open(GRAPH_PATH, O_RDWR | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0)
        fail_errno("cannot open %s", GRAPH_PATH);
    char *cursor = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (cursor == MAP_FAILED)
        fail_errno("cannot map %s", GRAPH_PATH);
    close(fd);
    struct graph graph = {0};
    memcpy(&graph.count, take_part(&cursor, 1, sizeof graph.count), sizeof graph.count);
    graph.job = take_part(&cursor, 1, sizeof *graph.job);
    graph.tasks = take_part(&cursor, graph.count.tasks, sizeof *graph.tasks);
    graph.files = take_part(&cursor, graph.count.files, sizeof *graph.files);
    graph.ranges = take_part(&cursor, graph.count.ranges, sizeof *graph.ranges);
    graph.hosts = take_part(&cursor, graph.count.hosts, sizeof *graph.hosts);
    graph.links = take_part(&cursor, graph.count.links, sizeof *graph.links);
    graph.strings = cursor;
    return graph;
}
