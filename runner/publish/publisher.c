#include "runner/publish/publisher.h"

#include "common/checksum.h"
#include "common/files.h"
#include "common/job/layout.h"
#include "common/job/results_lock.h"
#include "common/memory.h"
#include "runner/publish/file_copy.h"
#include "runner/status/journal.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *destination_of(const struct graph *graph, const struct file *file)
{
    return graph_string(graph, file->destination);
}

static void check_destination(const struct graph *graph, const struct file *file)
{
    const char *destination = destination_of(graph, file);
    const struct manifest reports = {.directory = graph_string(graph, graph->job->out_directory)};
    struct stat status;
    if (stat(destination, &status) == 0 && S_ISDIR(status.st_mode))
        fail_usage("the output %s is a directory; name a file", destination);
    bool taken = strcmp(manifest_short_path(&reports, destination), REPORT_NAME) == 0;
    for (const struct file *other = graph->files; other < graph->files + graph->count.files;
         other++) {
        if (other->producer == NO_TASK && !strcmp(graph_string(graph, other->path), destination))
            fail_usage("the output %s is also an input; name another", destination);
        taken |= other != file && strcmp(destination_of(graph, other), destination) == 0;
    }
    if (taken)
        fail_usage("two outputs would be written to %s; name another", destination);
    char *copy = format_string("%s", destination), *work_directory = get_current_dir_name();
    const char *directory = dirname(copy);
    if (work_directory && strcmp(directory, work_directory) == 0)
        fail_usage("the output %s is in the work directory; name another --work-dir", destination);
    if (access(directory, W_OK) != 0)
        fail_errno("cannot write %s", destination);
    free(work_directory);
    free(copy);
}

void publisher_check_destinations(const struct graph *graph)
{
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file->destination && !is_stream(destination_of(graph, file)))
            check_destination(graph, file);
}

/* A result that is still in the work directory. */
struct arrival {
    const char *work_path, *destination;
    struct output_file *copy; /* NULL if the destination already is this very file */
};

struct publication {
    const struct graph *graph;
    struct manifest before, after;
    struct arrival *arrivals;
    size_t arrival_count, arrival_capacity;
    bool changes_results;
};

static bool is_same_file(const char *a, const char *b)
{
    struct stat a_status, b_status;
    return stat(a, &a_status) == 0 && stat(b, &b_status) == 0 && same_file(&a_status, &b_status);
}

static uint64_t job_of(const struct graph *graph)
{
    const char *name = graph_string(graph, graph->job->name);
    return checksum_bytes(name, strlen(name), 0);
}

static void prepare_result(struct publication *publication, const struct file *file)
{
    const struct graph *graph = publication->graph;
    const char *path = graph_string(graph, file->path), *destination = destination_of(graph, file);
    if (is_stream(destination)) {
        file_copy_to_stream(path, destination);
        return;
    }
    const char *slash = strrchr(path, '/');
    const char *name = manifest_short_path(&publication->after, destination);
    manifest_add(&publication->after,
                 (struct result){(char *)destination, file->content, graph->job->fingerprint,
                                 strcmp(name, slash ? slash + 1 : path) == 0, job_of(graph),
                                 false});
    if (file->presence == FILE_PUBLISHED)
        return;
    struct arrival arrival = {path, destination, NULL};
    if (!is_same_file(path, destination))
        arrival.copy = file_copy_or_link(path, destination);
    publication->changes_results |= arrival.copy != NULL;
    publication->arrivals = grow_array(publication->arrivals, &publication->arrival_capacity,
                                       publication->arrival_count + 1, sizeof arrival);
    publication->arrivals[publication->arrival_count++] = arrival;
}

static bool is_an_input(const struct graph *graph, const char *path)
{
    for (uint32_t i = 0; i < graph->job->input_count; i++)
        if (strcmp(graph_string(graph, graph->files[i].path), path) == 0)
            return true;
    return false;
}

/* Deals with a result of an earlier run that this run does not make. */
static void retire(struct publication *publication, const struct result *old)
{
    const struct graph *graph = publication->graph;
    bool whole_job = graph->job->stop_stage + 1 == graph->job->stages.count;
    if (access(old->path, F_OK) != 0)
        return;
    if (old->fingerprint == graph->job->fingerprint ||
        !(whole_job || publication->changes_results) || is_an_input(graph, old->path)) {
        manifest_add(&publication->after, *old);
    } else if (old->standard && old->job == job_of(graph) &&
               content_matches(old->path, graph->job->workers, old->content)) {
        remove_file(old->path);
        sync_directory_of(old->path);
    } else {
        journal_warning("%s is left from an earlier run, and may not fit the new results",
                        old->path);
    }
}

/* Once each, for results that share a directory, as most do. */
static void sync_directories(const struct publication *publication)
{
    const char *synced = NULL;
    for (size_t i = 0; i < publication->arrival_count; i++) {
        const char *destination = publication->arrivals[i].destination;
        if (!synced || !share_a_directory(synced, destination))
            sync_directory_of(synced = destination);
    }
}

static void clear_the_way(struct publication *publication)
{
    char *report = format_string("%s/" REPORT_NAME, publication->after.directory);
    if (publication->changes_results)
        remove_file(report);
    for (size_t i = 0; i < publication->before.count; i++)
        if (!manifest_find(&publication->after, publication->before.results[i].path))
            retire(publication, &publication->before.results[i]);
    for (size_t i = 0; i < publication->arrival_count; i++)
        if (publication->arrivals[i].copy)
            remove_file(publication->arrivals[i].destination);
    sync_directories(publication);
    free(report);
}

static void move_in(const struct publication *publication)
{
    for (size_t i = 0; i < publication->arrival_count; i++)
        if (publication->arrivals[i].copy)
            output_file_commit(publication->arrivals[i].copy);
    sync_directories(publication);
    for (size_t i = 0; i < publication->arrival_count; i++)
        remove_file(publication->arrivals[i].work_path);
}

struct manifest publisher_run(const struct graph *graph)
{
    const char *out_directory = graph_string(graph, graph->job->out_directory);
    struct publication publication = {
        .graph = graph, .before = manifest_read(out_directory), .after.directory = out_directory};
    remove_temporaries_in(out_directory);
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file->destination && task_is_done(&graph->tasks[file->producer]) &&
            graph->tasks[file->producer].stage <= graph->job->stop_stage)
            prepare_result(&publication, file);
    int lock = results_lock_for_replacing(out_directory);
    clear_the_way(&publication);
    if (!graph->job->disposable)
        manifest_write(&publication.after);
    move_in(&publication);
    if (lock >= 0)
        close(lock);
    manifest_free(&publication.before);
    free(publication.arrivals);
    return publication.after;
}
