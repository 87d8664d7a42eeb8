#include "runner/plan/marker.h"

#include "common/checksum.h"
#include "common/files.h"
#include "common/job/checksummed_file.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "common/task_report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#define MARKER_FORMAT "marker 1"

static char *path_of(const char *task_name)
{
    return format_string(MARKER_DIRECTORY "/%s", task_name);
}

/* As text, because JSON's numbers stop short of 64 bits. */
static json_t *json_hash(uint64_t hash)
{
    return json_sprintf("%016" PRIx64, hash);
}

static uint64_t hash_in(const char *digits)
{
    return digits ? strtoull(digits, NULL, 16) : 0;
}

static json_t *outputs_of(const struct graph *graph, const struct task *task)
{
    json_t *outputs = json_array();
    for (uint32_t i = 0; i < task->outputs.count; i++) {
        const struct file *file = task_output(graph, task, i);
        json_array_append_new(outputs, json_pack("[sIo]", graph_string(graph, file->path),
                                                 (json_int_t)file->content.size_bytes,
                                                 json_hash(file->content.hash)));
    }
    return outputs;
}

void marker_write(const struct graph *graph, const struct task *task, const char *host,
                  const struct task_outcome *outcome)
{
    json_t *json =
        json_pack("{so sI sf sf so sf sI sO* so}", "key", json_hash(task_key(graph, task)), "run",
                  (json_int_t)graph->job->run_id, "started", task->started, "ended", task->ended,
                  "host", json_string_lossy(host, strlen(host)), "cpu_seconds",
                  outcome->cpu_seconds, "peak_memory_bytes", (json_int_t)outcome->peak_memory_bytes,
                  "facts", outcome->findings, "outputs", outputs_of(graph, task));
    char *text = json_dumps(json, JSON_COMPACT);
    char *path = path_of(graph_string(graph, task->name));
    if (!text)
        fail("cannot write %s: out of memory", path);
    checksummed_file_write(path, MARKER_FORMAT, text_of(text));
    /* Scratch inputs are deleted next, and must not be gone before the marker is there. */
    if (!graph->job->disposable)
        sync_directory_of(path);
    free(path);
    free(text);
    json_decref(json);
}

static bool unpack_marker(struct marker *marker)
{
    const char *key;
    json_int_t run_id, peak_memory;
    if (json_unpack(marker->json, "{ss sI sF sF ss sF sI s?o so}", "key", &key, "run", &run_id,
                    "started", &marker->started, "ended", &marker->ended, "host", &marker->host,
                    "cpu_seconds", &marker->outcome.cpu_seconds, "peak_memory_bytes", &peak_memory,
                    "facts", &marker->outcome.findings, "outputs", &marker->outputs) != 0)
        return false;
    marker->key = hash_in(key);
    marker->run_id = (uint64_t)run_id;
    marker->outcome.peak_memory_bytes = (uint64_t)peak_memory;
    return true;
}

bool marker_read(const char *task_name, struct marker *marker)
{
    size_t length;
    char *path = path_of(task_name);
    char *text = checksummed_file_read(path, MARKER_FORMAT, &length);
    free(path);
    if (!text)
        return false;
    *marker = (struct marker){.json = json_loadb(text, length, JSON_ALLOW_NUL, NULL),
                              .checksum = checksum_bytes(text, length, 0)};
    free(text);
    if (unpack_marker(marker))
        return true;
    marker_free(marker);
    return false;
}

void marker_free(struct marker *marker)
{
    json_decref(marker->json);
    marker->json = NULL;
}

bool marker_exists(const char *task_name)
{
    char *path = path_of(task_name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool marker_remove(const char *task_name)
{
    char *path = path_of(task_name);
    bool existed = remove_file(path);
    free(path);
    return existed;
}

size_t marker_output_count(const struct marker *marker)
{
    return json_array_size(marker->outputs);
}

const char *marker_output_path(const struct marker *marker, size_t index)
{
    const char *path = json_string_value(json_array_get(json_array_get(marker->outputs, index), 0));
    return path ? path : "";
}

struct content marker_output_content(const struct marker *marker, size_t index)
{
    const json_t *output = json_array_get(marker->outputs, index);
    return (struct content){(uint64_t)json_integer_value(json_array_get(output, 1)),
                            hash_in(json_string_value(json_array_get(output, 2)))};
}
