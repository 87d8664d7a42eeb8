#include "runner/plan/housekeeping.h"

#include "common/array_file.h"
#include "common/block_file.h"
#include "common/files.h"
#include "common/job/checksummed_file.h"
#include "common/job/layout.h"
#include "common/job/records.h"
#include "common/job/shared_file.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "runner/plan/marker.h"
#include "runner/publish/file_copy.h"
#include "runner/status/journal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* A JSON object serves as a set of strings. */
static void add_to_set(json_t *set, const char *string, size_t length)
{
    json_object_setn_new_nocheck(set, string, length, json_null());
}

/* Each ends in a slash; the work directory itself is "". */
static json_t *directories_of_outputs(const struct graph *graph)
{
    json_t *directories = json_pack("{snsn}", "", MARKER_DIRECTORY "/");
    for (uint32_t i = 0; i < graph->count.files; i++) {
        const char *path = graph_string(graph, graph->files[i].path);
        const char *slash = strrchr(path, '/');
        if (graph->files[i].producer != NO_TASK && slash)
            add_to_set(directories, path, (size_t)(slash + 1 - path));
    }
    return directories;
}

static void tidy_directories(const struct graph *graph, bool create)
{
    json_t *directories = directories_of_outputs(graph), *unused;
    const char *directory;
    json_object_foreach(directories, directory, unused)
    {
        if (create && *directory)
            make_parent_directories(directory);
        remove_temporaries_in(*directory ? directory : ".");
    }
    json_decref(directories);
}

void housekeeping_remove_temporaries(const struct graph *graph)
{
    tidy_directories(graph, false);
}

void housekeeping_remove_scratch(const struct graph *graph, struct file *file)
{
    if (!file->scratch || file->destination || graph->job->keep_runs)
        return;
    remove_file(graph_string(graph, file->path));
    file->presence = FILE_ABSENT;
}

/* For a file that no ledger lists, as in a directory that was restored from markers and outputs. */
static bool looks_like_ours(const struct graph *graph, const struct file *file)
{
    char head[4];
    int fd = open(graph_string(graph, file->path), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ours = fd >= 0 && read(fd, head, sizeof head) == sizeof head &&
                (load_u32(head) == load_u32(BLOCK_FILE_MAGIC) ||
                 load_u32(head) == load_u32(ARRAY_FILE_MAGIC));
    if (fd >= 0)
        close(fd);
    return ours || marker_exists(graph_string(graph, graph->tasks[file->producer].name));
}

/* A --work-dir may be any directory, and so hold a file of the user's with a name that we need. */
static void claim_name(const struct graph *graph, const struct file *file)
{
    const char *path = graph_string(graph, file->path);
    struct stat status, source;
    if (lstat(path, &status) != 0 || looks_like_ours(graph, file))
        return;
    for (const struct file *other = graph->files; other < graph->files + graph->count.files;
         other++)
        if (other->producer == NO_TASK && stat(graph_string(graph, other->path), &source) == 0 &&
            same_file(&status, &source))
            fail_usage("%s has the name of a work file; name another --work-dir",
                       graph_string(graph, other->name));
    char *aside = format_string("%s.aside-%" PRIu64, path, graph->job->run_id / 1000000);
    if (access(aside, F_OK) == 0 || rename(path, aside) != 0)
        fail("cannot move %s out of the way, in the work directory; name another --work-dir", path);
    journal_warning("the work directory had an unknown file %s, which is now %s", path, aside);
    free(aside);
}

static void remove_shared_file(const char *path)
{
    char *shared = format_string("%s" SHARED_FILE_SUFFIX, path);
    remove_file(shared);
    free(shared);
}

/* Marks the files that it lists, and leaves in `ledger` the paths that stay listed. Returns whether
 * any has gone. */
static bool read_ledger(const struct graph *graph, bool whole_job, struct buffer *ledger)
{
    size_t length = 0;
    ledger->bytes = checksummed_file_read(LEDGER_PATH, LEDGER_FORMAT, &length);
    ledger->capacity = ledger->bytes ? length + 1 : 0;
    for (size_t at = 0, size; ledger->bytes && at < length; at += size) {
        const char *path = ledger->bytes + at;
        struct file *file = graph_output_at(graph, path);
        size = strlen(path) + 1;
        if (file)
            file->in_ledger = true;
        if (file || !whole_job) {
            memmove(ledger->bytes + ledger->length, path, size);
            ledger->length += size;
        } else {
            remove_file(path);
            remove_shared_file(path);
        }
    }
    return ledger->bytes && ledger->length != length;
}

static void update_ledger(const struct graph *graph, bool whole_job)
{
    struct buffer ledger = {0};
    bool changed = read_ledger(graph, whole_job, &ledger);
    for (const struct file *file = graph->files; file < graph->files + graph->count.files; file++) {
        if (file->producer == NO_TASK || file->in_ledger ||
            graph->tasks[file->producer].state == TASK_DEFERRED)
            continue;
        claim_name(graph, file);
        records_put(&ledger, graph_string(graph, file->path));
        changed = true;
    }
    if (changed)
        checksummed_file_write(LEDGER_PATH, LEDGER_FORMAT, buffer_text(&ledger));
    free(ledger.bytes);
}

/* Before anything runs, so that no crash leaves a marker beside inputs that it did not read. */
static void withdraw_markers(const struct graph *graph)
{
    bool removed = false;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++)
        if (!task_is_done(task) && !task->remade)
            removed |= marker_remove(graph_string(graph, task->name));
    if (removed)
        sync_directory_of(MARKER_DIRECTORY "/any");
}

static bool has_finished_parts(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; !task_is_done(task) && i < task->inputs.count; i++) {
        uint32_t maker = task_input(graph, task, i)->producer;
        if (maker != NO_TASK && graph->tasks[maker].writes_part &&
            task_is_done(&graph->tasks[maker]))
            return true;
    }
    return false;
}

static void settle_file(const struct graph *graph, struct file *file)
{
    const struct task *producer = &graph->tasks[file->producer];
    const char *path = graph_string(graph, file->path);
    if (file->destination && !has_finished_parts(graph, producer))
        remove_shared_file(path);
    if (producer->state == TASK_PENDING) {
        /* A remade file may have readers that are done, and that the task's failure must spare. */
        if (!producer->remade)
            remove_file(path);
        file->presence = FILE_UNCHECKED;
    } else if (producer->state == TASK_DEFERRED) {
        return;
    } else if (file->unfinished_readers == 0 && file->presence == FILE_INTACT) {
        housekeeping_remove_scratch(graph, file);
    } else if (file->unfinished_readers > 0 && file->presence == FILE_PUBLISHED) {
        output_file_commit(file_copy_or_link(graph_string(graph, file->destination), path));
        file->presence = FILE_INTACT;
    }
}

void housekeeping_prepare(struct graph *graph, bool whole_job)
{
    if (!graph->job->disposable)
        update_ledger(graph, whole_job);
    tidy_directories(graph, true);
    withdraw_markers(graph);
    for (struct file *file = graph->files; file < graph->files + graph->count.files; file++)
        if (file->producer != NO_TASK)
            settle_file(graph, file);
}
