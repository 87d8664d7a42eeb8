#include "runner/plan/disk_space.h"

#include "common/files.h"
#include "common/memory.h"
#include "common/units.h"
#include "lib/base/bytes.h"
#include "runner/status/journal.h"

#include <ftw.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* File systems slow down badly in their last few percent. */
enum {
    NEARLY_FULL_PERCENT = 5
};
static const uint64_t ALWAYS_ENOUGH_SPARE_BYTES = 10ULL << 30;

static uint64_t expected_size(const struct graph *graph, const struct file *file)
{
    const struct task *producer = &graph->tasks[file->producer];
    return task_is_done(producer) ? file->content.size_bytes
                                  : producer->estimate_bytes / producer->outputs.count;
}

/* Plays the tasks through in order, freeing scratch files as their readers end. */
static uint64_t peak_need(const struct graph *graph)
{
    uint32_t *reads = allocate(graph->count.files, sizeof *reads);
    int64_t growth = 0, peak = 0;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        bool is_to_start = task->state == TASK_PENDING || task->state == TASK_QUEUED;
        growth += is_to_start ? (int64_t)task->estimate_bytes : 0;
        peak = growth > peak ? growth : peak;
        if (!is_to_start && task->state != TASK_RUNNING)
            continue;
        for (uint32_t i = 0; !graph->job->keep_runs && i < task->inputs.count; i++) {
            const struct file *file = task_input(graph, task, i);
            if (file->scratch && ++reads[file - graph->files] == file->unfinished_readers)
                growth -= (int64_t)expected_size(graph, file);
        }
    }
    free(reads);
    return (uint64_t)peak;
}

static bool has_warned(void)
{
    json_t *notes = journal_entries("nearly_full");
    bool warned = json_array_size(notes) > 0;
    json_decref(notes);
    return warned;
}

char *disk_space_check(const struct graph *graph)
{
    struct statvfs disk;
    if (statvfs(".", &disk) != 0 || disk.f_blocks == 0)
        return NULL;
    uint64_t available = disk.f_bavail * disk.f_frsize, need = peak_need(graph);
    uint64_t spare = min_u64(disk.f_blocks * disk.f_frsize / 100 * NEARLY_FULL_PERCENT,
                             ALWAYS_ENOUGH_SPARE_BYTES);
    if (available >= need + spare)
        return NULL;
    char *directory = get_current_dir_name(), *refusal = NULL;
    if (available < need / 2 && graph->job->check_disk) {
        refusal = format_string("not enough disk space in %s: the job needs about %s more, and %s "
                                "is free; make room, or use --work-dir or --no-disk-check",
                                directory, size_text(need).text, size_text(available).text);
    } else if (!has_warned()) {
        journal_add("nearly_full", json_true());
        journal_warning(
            "the disk of %s is nearly full: %s is free, and the job needs about %s more", directory,
            size_text(available).text, size_text(need).text);
    }
    free(directory);
    return refusal;
}

static uint64_t counted_bytes;

static int count_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)path;
    (void)place;
    if (kind == FTW_F)
        counted_bytes += (uint64_t)status->st_blocks * 512;
    return 0;
}

uint64_t disk_space_in_use(void)
{
    counted_bytes = 0;
    (void)nftw(".", count_file, 8, FTW_PHYS | FTW_MOUNT);
    return counted_bytes;
}
