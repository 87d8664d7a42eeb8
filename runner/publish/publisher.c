#include "runner/publish/publisher.h"

#include "common/checksum.h"
#include "common/files.h"
#include "common/input/own_files.h"
#include "common/job/layout.h"
#include "common/job/results_lock.h"
#include "common/memory.h"
#include "runner/publish/destination.h"
#include "runner/publish/file_copy.h"
#include "runner/publish/report.h"
#include "runner/status/journal.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *destination_of(const struct graph *graph, const struct file *file)
{
    return graph_string(graph, file->destination);
}

static const char *const DATABASE_COMPANIONS[] = {"-wal", "-shm", "-journal"};

static bool is_at(const struct stat *status, const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 && same_file(status, &found);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat status;
    return stat(a, &status) == 0 && is_at(&status, b);
}

/* By its inode, since links and mounts give a file many paths. */
static bool is_read_by_job(const struct graph *graph, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    for (uint32_t i = 0; i < graph->job->side_files.count; i++)
        if (is_at(&status, graph_word(graph, graph->job->side_files, i)))
            return true;
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file->producer == NO_TASK && file->content.size_bytes == (uint64_t)status.st_size &&
            is_at(&status, graph_string(graph, file->path)))
            return true;
    return false;
}

static void check_place(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        fail_usage("the output %s is a directory; name a file", path);
    char *directory = format_string("%.*s", (int)(basename(path) - path), path);
    if (is_same_file(directory, "."))
        fail_usage("the output %s is in the work directory; name another --work-dir", path);
    if (access(directory, W_OK) != 0)
        fail_errno("cannot write %s", path);
    free(directory);
}

/* Streams may share a place, and follow each other there. */
static void check_destination(const struct graph *graph, const struct file *owner,
                              struct destination destination)
{
    const char *path = destination.path;
    if (is_read_by_job(graph, path))
        fail_usage("the output %s is also an input; name another", path);
    /* A descriptor that the caller never opened may since have become one of our locks. */
    char *lock = format_string("%s/" LOCK_NAME, graph_string(graph, graph->job->out_directory));
    if (is_same_file(path, lock) || is_same_file(path, LOCK_NAME))
        fail("cannot write %s: it is not open for writing", path);
    free(lock);
    if (destination.is_stream)
        return;
    check_place(path);
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file != owner && file->destination &&
            (file->streamed ? is_same_file(destination_of(graph, file), path)
                            : strcmp(destination_of(graph, file), path) == 0))
            fail_usage("two outputs would be written to %s; name another", path);
}

static struct destination destination_of_report(const struct graph *graph)
{
    char *path = format_string("%s/" REPORT_NAME, graph_string(graph, graph->job->out_directory));
    struct destination destination = destination_resolve(path);
    free(path);
    return destination;
}

void publisher_check_destinations(const struct graph *graph)
{
    struct destination report = destination_of_report(graph);
    check_destination(graph, NULL, report);
    free(report.path);
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file->destination)
            check_destination(
                graph, file,
                (struct destination){(char *)destination_of(graph, file), file->streamed});
}

/* A result that is still in the work directory. */
struct arrival {
    const char *work_path, *destination;
    struct output_file *copy; /* NULL if the destination already is this very file */
    bool is_model, is_database;
};

struct publication {
    const struct graph *graph;
    struct manifest before, after;
    struct arrival *arrivals;
    size_t arrival_count, arrival_capacity;
    bool changes_results;
};

static uint64_t job_of(const struct graph *graph)
{
    const char *name = graph_string(graph, graph->job->name);
    return checksum_bytes(name, strlen(name), 0);
}

static bool is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char head[sizeof magic] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool found = read(fd, head, sizeof head) > 0 && memcmp(head, magic, sizeof magic) == 0;
    close(fd);
    return found;
}

/* SQLite would apply an old database's log to the new one, and so ruin it. */
static void remove_companions(const struct graph *graph, const char *database, size_t how_many)
{
    for (size_t i = 0; i < how_many; i++) {
        char *path = format_string("%s%s", database, DATABASE_COMPANIONS[i]);
        if (access(path, F_OK) == 0 && !is_read_by_job(graph, path))
            remove_file(path);
        free(path);
    }
}

static void prepare_result(struct publication *publication, const struct file *file)
{
    const struct graph *graph = publication->graph;
    const char *path = graph_string(graph, file->path), *destination = destination_of(graph, file);
    if (file->streamed) {
        destination_stream(path, destination, graph->job->stall_seconds);
        return;
    }
    const char *name = manifest_short_path(&publication->after, destination);
    manifest_add(&publication->after,
                 (struct result){(char *)destination, file->content, graph->job->fingerprint,
                                 strcmp(name, basename(path)) == 0, job_of(graph), false});
    if (file->presence == FILE_PUBLISHED) {
        /* As we made it, it has no write-ahead log. A journal may be that of a live writer. */
        if (is_database(destination))
            remove_companions(graph, destination, LENGTH_OF(DATABASE_COMPANIONS) - 1);
        return;
    }
    struct arrival arrival = {path, destination, NULL, file->is_model, is_database(path)};
    if (!is_same_file(path, destination)) {
        arrival.copy = file_copy_or_link(path, destination);
        destination_keep_permissions(arrival.copy);
        publication->changes_results = true;
    }
    publication->arrivals = grow_array(publication->arrivals, &publication->arrival_capacity,
                                       publication->arrival_count + 1, sizeof arrival);
    publication->arrivals[publication->arrival_count++] = arrival;
}

/* Deals with a result of an earlier run that this run does not make. */
static void retire(struct publication *publication, struct result old)
{
    const struct graph *graph = publication->graph;
    bool whole_job = graph->job->stop_stage + 1 == graph->job->stages.count;
    struct stat status;
    if (lstat(old.path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    bool outdated = !old.left_over && old.fingerprint != graph->job->fingerprint &&
                    (whole_job || publication->changes_results) && !is_read_by_job(graph, old.path);
    if (outdated && old.standard && old.job == job_of(graph) &&
        content_matches(old.path, graph->job->workers, old.content)) {
        bool was_database = is_database(old.path);
        remove_file(old.path);
        if (was_database)
            remove_companions(graph, old.path, LENGTH_OF(DATABASE_COMPANIONS));
        sync_directory_of(old.path);
        return;
    }
    if (outdated)
        journal_warning("%s is left from an earlier run, and may not fit the new results",
                        old.path);
    old.left_over |= outdated;
    manifest_add(&publication->after, old);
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

static void clear_the_way(struct publication *publication, const struct output_file *report)
{
    if (report && publication->changes_results)
        remove_file(report->path);
    for (size_t i = 0; i < publication->before.count; i++)
        if (!manifest_find(&publication->after, publication->before.results[i].path))
            retire(publication, publication->before.results[i]);
    for (size_t i = 0; i < publication->arrival_count; i++) {
        const struct arrival *arrival = &publication->arrivals[i];
        if (arrival->copy && !arrival->is_model)
            remove_file(arrival->destination);
        if (arrival->copy && arrival->is_database)
            remove_companions(publication->graph, arrival->destination,
                              LENGTH_OF(DATABASE_COMPANIONS));
    }
    sync_directories(publication);
}

static void move_in(const struct publication *publication, bool models)
{
    for (size_t i = 0; i < publication->arrival_count; i++)
        if (publication->arrivals[i].copy && publication->arrivals[i].is_model == models)
            output_file_commit(publication->arrivals[i].copy);
}

static void replace_results(struct publication *publication, const struct output_file *report)
{
    int lock = results_lock_for_replacing(publication->after.directory);
    clear_the_way(publication, report);
    if (!publication->graph->job->disposable)
        manifest_write(&publication->after);
    move_in(publication, true);
    move_in(publication, false);
    if (lock >= 0)
        close(lock);
    sync_directories(publication);
    for (size_t i = 0; i < publication->arrival_count; i++) {
        own_files_mark(publication->arrivals[i].destination);
        remove_file(publication->arrivals[i].work_path);
    }
}

json_t *publisher_run(const struct graph *graph)
{
    const char *out_directory = graph_string(graph, graph->job->out_directory);
    struct publication publication = {
        .graph = graph, .before = manifest_read(out_directory), .after.directory = out_directory};
    remove_temporaries_in(out_directory);
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file->destination && task_is_done(&graph->tasks[file->producer]) &&
            graph->tasks[file->producer].stage <= graph->job->stop_stage)
            prepare_result(&publication, file);
    struct destination place = destination_of_report(graph);
    struct output_file *report_file = NULL;
    if (!graph->job->disposable) {
        report_file = output_file_create(place.is_stream ? REPORT_COPY_PATH : place.path);
        destination_keep_permissions(report_file);
    }
    replace_results(&publication, report_file);
    json_t *report = report_build(graph, &publication.after);
    if (report_file)
        report_write(report, report_file);
    if (place.is_stream)
        destination_stream(REPORT_COPY_PATH, place.path, graph->job->stall_seconds);
    free(place.path);
    manifest_free(&publication.before);
    manifest_free(&publication.after);
    free(publication.arrivals);
    return report;
}
