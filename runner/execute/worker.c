#include "runner/execute/worker.h"

#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "runner/execute/program.h"
#include "runner/execute/system.h"
#include "runner/execute/task_command.h"
#include "runner/graph/board.h"
#include "runner/plan/housekeeping.h"
#include "runner/plan/marker.h"
#include "runner/remote/login.h"
#include "runner/remote/placement.h"
#include "runner/remote/remote_task.h"
#include "runner/status/journal.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void end_if_unwatched(void)
{
    struct pollfd watcher = {.fd = STDERR_FILENO};
    if (poll(&watcher, 1, 0) > 0)
        exit(STATUS_FAILED);
}

static bool inputs_are_made(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->barrier; i++)
        if (graph->tasks[i].state == TASK_PENDING || graph->tasks[i].state == TASK_RUNNING)
            return false;
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        uint32_t producer = task_input(graph, task, i)->producer;
        if (producer != NO_TASK && !task_is_done(&graph->tasks[producer]))
            return false;
    }
    return true;
}

/* A job declares its long tasks first, so they must start first. */
static bool is_first_in_line(const struct graph *graph, const struct task *task)
{
    /* With hosts, a task that waits for this machine must not hold up one that can travel. */
    if (graph->count.hosts > 1)
        return true;
    for (const struct task *ahead = graph->tasks; ahead < task; ahead++)
        if (ahead->state == TASK_PENDING && inputs_are_made(graph, ahead))
            return false;
    return true;
}

static struct host *await_turn(const struct graph *graph, const struct task *task, bool may_travel)
{
    for (;;) {
        uint32_t seen = graph->job->changes;
        end_if_unwatched();
        bool ready = inputs_are_made(graph, task) && is_first_in_line(graph, task);
        struct host *host = ready ? placement_take_slot(graph, may_travel) : NULL;
        if (host)
            return host;
        board_await_change(graph, seen);
    }
}

static void observe(void *context, struct progress progress, uint64_t memory_bytes)
{
    struct task *task = context;
    task->progress = progress;
    task->memory_bytes = memory_bytes;
    end_if_unwatched();
}

static struct program_result run_here(const struct graph *graph, struct task *task)
{
    struct buffer command = {0}, input = {0};
    task_command_put(&command, graph, task, graph->hosts);
    for (uint32_t i = 0; task->lists_inputs && i < task->inputs.count; i++) {
        records_put(&input, graph_string(graph, task_input(graph, task, i)->path));
        if (task->lists_names)
            records_put(&input, graph_string(graph, task_input(graph, task, i)->name));
    }
    char *progress_path = format_string(RUN_DIRECTORY "/progress-%td", task - graph->tasks);
    const struct program program = {
        .bin_directory = graph_string(graph, graph->job->bin_directory),
        .command = {command.bytes, command.length},
        .input = {input.bytes, input.length},
        .progress_path = progress_path,
        .observe = observe,
        .context = task,
    };
    struct program_result result = program_run(&program);
    free(progress_path);
    free(input.bytes);
    free(command.bytes);
    return result;
}

static struct host *begin(const struct graph *graph, struct task *task, bool may_travel)
{
    struct host *host = await_turn(graph, task, may_travel);
    task->started = wall_seconds();
    task->input_bytes = task_input_bytes(graph, task);
    task->state = TASK_RUNNING;
    board_announce_change(graph);
    return host;
}

/* A program may fail for its input or for its host's disk or memory. Running it here tells which.
 */
static struct program_result rerun_here(const struct graph *graph, struct task *task,
                                        struct host *suspect, struct program_result *failure)
{
    begin(graph, task, false);
    struct program_result result = run_here(graph, task);
    char *words = last_words_of(failure->messages);
    char *problem = format_string("failed at the task %s (status %d)%s",
                                  graph_string(graph, task->name), failure->status, words);
    if (result.status == 0)
        placement_drop_host(graph, suspect, problem);
    free(problem);
    free(words);
    program_result_free(failure);
    return result;
}

/* Returns the machine that gave the result. Its slot is still taken. */
static struct host *run_anywhere(const struct graph *graph, struct task *task,
                                 struct program_result *result)
{
    struct host *host;
    while ((host = begin(graph, task, task->remote)) != graph->hosts) {
        char *problem = remote_task_run(graph, task, host, end_if_unwatched, result);
        if (!problem && result->status == 0)
            return host;
        if (problem)
            placement_drop_host(graph, host, problem);
        placement_free_slot(graph, host);
        if (!problem) {
            *result = rerun_here(graph, task, host, result);
            return graph->hosts;
        }
        free(problem);
    }
    *result = run_here(graph, task);
    return host;
}

/* Only the first task to fail speaks, since a full disk would make them all say the same. */
static _Noreturn void give_up(const struct graph *graph, const struct task *task, int status,
                              const char *messages)
{
    int none = 0, failure = status == STATUS_DAMAGED || status == STATUS_USAGE ? status : 1;
    if (atomic_compare_exchange_strong(&graph->job->failure, &none, failure)) {
        fputs(messages, stderr);
        if (status > 128)
            fail("the task %s was ended by signal %d (%s)%s; the same command resumes the job",
                 graph_string(graph, task->name), status - 128, strsignal(status - 128),
                 status == 128 + SIGKILL ? ", perhaps for lack of memory" : "");
        if (!*messages)
            fail("the task %s failed with status %d", graph_string(graph, task->name), status);
    }
    exit(STATUS_FAILED);
}

static void check_sources(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->inputs.count; i++)
        if (task_input(graph, task, i)->producer == NO_TASK)
            graph_check_source(graph, task_input(graph, task, i));
}

static struct content content_of_output(const struct graph *graph, const char *path)
{
    struct content content = {0};
    struct stat status;
    if (graph->job->disposable && stat(path, &status) == 0)
        content.size_bytes = (uint64_t)status.st_size;
    else if (!content_of_file(path, graph->job->workers, &content))
        fail_errno("cannot read %s, which a task should have made", path);
    return content;
}

/* Returns false if a remade output is not what its other readers had. */
static bool record_outputs(const struct graph *graph, struct task *task)
{
    bool as_before = true;
    const char *synced = NULL;
    for (uint32_t i = 0; i < task->outputs.count; i++) {
        struct file *file = task_output(graph, task, i);
        const char *path = graph_string(graph, file->path);
        struct content content = content_of_output(graph, path);
        as_before &= content_equal(content, file->content);
        file->content = content;
        file->presence = FILE_INTACT;
        task->progress.ticks++;
        if (!graph->job->disposable && !(synced && share_a_directory(synced, path)))
            sync_directory_of(synced = path);
    }
    return as_before || !task->remade;
}

static void record_success(const struct graph *graph, struct task *task, const struct host *host,
                           const struct program_result *result)
{
    bool consistent = record_outputs(graph, task);
    task->ended = wall_seconds();
    task->memory_bytes = result->peak_memory_bytes;
    struct task_outcome outcome = {result->cpu_seconds, result->peak_memory_bytes,
                                   json_loads(result->output, JSON_ALLOW_NUL, NULL)};
    marker_write(graph, task, graph_string(graph, host->name), &outcome);
    if (!consistent)
        give_up(graph, task, STATUS_DAMAGED, "spillgram: a file came out differently this time\n");
    fputs(result->messages, stderr);
    journal_task_messages(outcome.facts, graph->job->quiet);
    json_decref(outcome.facts);
    for (uint32_t i = 0; i < task->outputs.count; i++)
        if (task_output(graph, task, i)->unfinished_readers == 0)
            housekeeping_spend(graph, task_output(graph, task, i));
}

static void spend_inputs(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->inputs.count; i++)
        if (--task_input(graph, task, i)->unfinished_readers == 0)
            housekeeping_spend(graph, task_input(graph, task, i));
}

void worker_run_task(const struct graph *graph, struct task *task)
{
    struct program_result result = {0};
    struct host *host = run_anywhere(graph, task, &result);
    check_sources(graph, task);
    if (result.status != 0)
        give_up(graph, task, result.status, result.messages);
    record_success(graph, task, host, &result);
    program_result_free(&result);
    task->state = TASK_FINISHED;
    placement_free_slot(graph, host);
    spend_inputs(graph, task);
    fputc('\n', stderr);
}

static void await_a_worker(void)
{
    int status;
    if (wait(&status) < 0 || status != 0)
        exit(STATUS_FAILED);
}

void worker_run_all(const struct graph *graph)
{
    uint32_t running = 0, slots = 0;
    for (uint32_t i = 0; i < graph->count.hosts; i++)
        slots += graph->hosts[i].slots;
    for (struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (task->state != TASK_PENDING)
            continue;
        for (; running >= slots; running--)
            await_a_worker();
        pid_t worker = fork();
        if (worker < 0)
            fail_errno("cannot start a worker");
        if (worker == 0) {
            helper_start();
            worker_run_task(graph, task);
            exit(EXIT_SUCCESS);
        }
        running++;
    }
    for (; running > 0; running--)
        await_a_worker();
}
