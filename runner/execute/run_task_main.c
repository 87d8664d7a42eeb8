#include "common/files.h"
#include "common/job/layout.h"
#include "common/job/records.h"
#include "common/options.h"
#include "common/output_file.h"
#include "common/task_report.h"
#include "runner/execute/system.h"
#include "runner/execute/task_events.h"
#include "runner/execute/task_record.h"
#include "runner/remote/remote_task.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const double REPORT_SECONDS = 0.1, NODE_REPORT_SECONDS = 1;

static struct {
    const char *name;
    char *path;
    struct stat status; /* of the record, which stays open so that no other file gets its inode */
    struct task_record record;
    struct progress progress;
    double next_report;
} task;

/* By open(), since on NFS stat() alone may answer from a cache. */
static bool is_taken_back(void)
{
    struct stat status;
    int fd = open(task.path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return true;
    bool same = fstat(fd, &status) == 0 && same_file(&status, &task.status);
    close(fd);
    return !same;
}

/* Returns whether the task is still wanted. */
static bool report(struct progress progress, uint64_t memory_bytes)
{
    task.progress = progress;
    if (steady_seconds() < task.next_report)
        return true;
    task.next_report =
        steady_seconds() + (task.record.on_node ? NODE_REPORT_SECONDS : REPORT_SECONDS);
    task_event_print(task.name, "progress %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64,
                     progress.ticks, progress.done, progress.total, memory_bytes);
    return !is_taken_back();
}

static void observe(void *context, struct progress progress, uint64_t memory_bytes)
{
    (void)context;
    if (!report(progress, memory_bytes))
        exit(STATUS_FAILED);
}

static void note_hashing(void)
{
    task.progress.ticks++;
    observe(NULL, task.progress, 0);
}

static struct program_result run_here(const struct task_record *record)
{
    struct buffer command = {0};
    records_put_all(&command, record->command);
    const struct program program = {record->bin_directory, buffer_text(&command),
                                    record->standard_input, observe, NULL};
    struct program_result result = program_run(&program);
    free(command.bytes);
    return result;
}

static bool take_stated_content(const json_t *findings, const char *path, struct content *content)
{
    json_int_t size_bytes, hash;
    json_t *stated = json_object_get(json_object_get(findings, OUTPUT_CONTENTS_KEY), path);
    if (!stated || json_unpack(stated, "[II]", &size_bytes, &hash) != 0)
        return false;
    *content = (struct content){(uint64_t)size_bytes, (uint64_t)hash};
    return true;
}

static void measure_outputs(const struct task_record *record, struct task_result *result)
{
    result->output_count = record->outputs.count;
    result->outputs = allocate(result->output_count, sizeof *result->outputs);
    content_hash_set_heartbeat(note_hashing);
    json_t *findings = json_loads(result->program.output, JSON_ALLOW_NUL, NULL);
    for (size_t i = 0; i < result->output_count; i++) {
        const char *path = record->outputs.items[i];
        struct stat status;
        if (!record->hash_threads && stat(path, &status) == 0)
            result->outputs[i].size_bytes = (uint64_t)status.st_size;
        else if (!take_stated_content(findings, path, &result->outputs[i]) &&
                 !content_of_file(path, (unsigned)record->hash_threads, &result->outputs[i]))
            fail_errno("cannot read %s, which a task should have made", path);
        if (i == 0 || !share_a_directory(record->outputs.items[i - 1], path))
            sync_directory_of(path);
        note_hashing();
    }
    json_decref(findings);
}

/* A node that was given up for dead may still be writing these very files. */
static void prepare_node(const struct task_record *record)
{
    char *attempt = format_string(".%.0f", wall_seconds() * 1e6);
    setenv("SPILLGRAM_ATTEMPT", attempt, true);
    free(attempt);
    for (size_t i = 0; i < record->inputs.count; i++)
        if (i == 0 || !share_a_directory(record->inputs.items[i - 1], record->inputs.items[i]))
            refresh_directory_of(record->inputs.items[i]);
}

static void open_task(const char *name)
{
    task.name = name;
    task.path = format_string(TASK_RECORD_PREFIX "%s", name);
    refresh_directory_of(task.path);
    int fd = open(task.path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &task.status) != 0)
        fail_errno("cannot read %s", task.path);
    task.record = task_record_read(fd, task.path);
}

int main(int argc, char **argv)
{
    static struct string_list names;
    const struct command_spec command = {
        .usage = "run-task RECORD",
        .summary =
            "Runs the task that " TASK_RECORD_PREFIX "RECORD describes, in the current work\n"
            "directory, and hashes its outputs. Reports to the scheduler on stdout.",
        .example = "cd model/work && run-task 7.0",
        .operands = &names,
    };
    options_parse(&command, argc, argv);
    if (names.count != 1)
        fail_usage("run-task takes one record");
    helper_start();
    task_event_print(names.items[0], "started %d", (int)getpid());
    open_task(names.items[0]);
    const struct task_record *record = &task.record;
    if (record->on_node)
        prepare_node(record);

    struct task_result result = {.started = wall_seconds()};
    if (*record->login)
        remote_task_run(record, report, &result);
    else
        result.program = run_here(record);
    if (!result.problem && result.program.status == 0)
        measure_outputs(record, &result);
    result.ended = wall_seconds();
    task_result_print(task.name, &result);
    if (!record->on_node)
        task_event_print(task.name, "ended");
    task_result_free(&result);
}
