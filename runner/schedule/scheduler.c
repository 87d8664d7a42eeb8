#include "runner/schedule/scheduler.h"

#include "common/files.h"
#include "common/job/layout.h"
#include "runner/execute/system.h"
#include "runner/execute/task_events.h"
#include "runner/plan/housekeeping.h"
#include "runner/plan/marker.h"
#include "runner/remote/login.h"
#include "runner/schedule/describe_task.h"
#include "runner/schedule/placement.h"
#include "runner/status/journal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

#define RESUME_ADVICE "; the same command resumes the job"

enum {
    /* A step may have to wait for the cores that the one before it had. */
    PATIENCE_FACTOR_BEFORE_START = 5,
    RUN_TASK_MEGABYTES = 1,
    TASKS_PER_CONNECTION = 8, /* as in shell/hosts.sh, which opens them */
};

struct scheduler scheduler_create(const struct graph *graph, int back_end, bool back_end_queues)
{
    struct scheduler scheduler = {graph, back_end, back_end_queues && graph->count.hosts == 1,
                                  .attempts = allocate(graph->count.tasks, sizeof(struct attempt))};
    for (uint32_t i = 0; i < graph->count.tasks; i++)
        scheduler.unfinished += graph->tasks[i].state == TASK_PENDING;
    return scheduler;
}

static struct attempt *attempt_at(const struct scheduler *scheduler, const struct task *task)
{
    return &scheduler->attempts[task - scheduler->graph->tasks];
}

static bool is_handed_out(const struct task *task)
{
    return task->state == TASK_QUEUED || task->state == TASK_RUNNING;
}

static char *record_path(const struct scheduler *scheduler, const struct task *task)
{
    return format_string(TASK_RECORD_PREFIX "%td.%" PRIu32, task - scheduler->graph->tasks,
                         attempt_at(scheduler, task)->number);
}

static void take_back(const struct scheduler *scheduler, const struct task *task)
{
    char *path = record_path(scheduler, task);
    remove_file(path);
    free(path);
}

static bool inputs_are_made(const struct graph *graph, struct task *task)
{
    for (; task->made_inputs < task->inputs.count; task->made_inputs++) {
        uint32_t producer = task_input(graph, task, task->made_inputs)->producer;
        if (producer != NO_TASK && !task_is_done(&graph->tasks[producer]))
            return false;
    }
    return true;
}

static uint32_t free_connection(const struct graph *graph, uint32_t host)
{
    uint32_t *tasks = allocate(graph->hosts[host].slots + 1, sizeof *tasks), connection = 0;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++)
        if (is_handed_out(task) && task->host == host)
            tasks[task->connection]++;
    while (tasks[connection] >= TASKS_PER_CONNECTION)
        connection++;
    free(tasks);
    return connection;
}

/* If the back end is gone, the watcher finds that out. */
static void hand_out(const struct scheduler *scheduler, struct task *task)
{
    const struct graph *graph = scheduler->graph;
    struct host *host = &graph->hosts[task->host];
    char *path = record_path(scheduler, task);
    task->connection = host->login ? free_connection(graph, task->host) : 0;
    describe_task(graph, task, path);
    dprintf(scheduler->back_end, "%s %" PRIu32 " %" PRIu32 " %" PRIu64 " %s\n",
            path + strlen(TASK_RECORD_PREFIX), task->host, task->slots,
            (task_memory_share(graph, task) >> 20) + RUN_TASK_MEGABYTES,
            graph_string(graph, task->name));
    free(path);
    task->state = TASK_QUEUED;
    host->busy_slots += task->slots;
    host->task_count++;
    host->logins += attempt_at(scheduler, task)->logging_in = host->login != 0;
}

/* A job declares its long tasks first. So a task may pass one that waits for its inputs only into a
 * free slot, not into the back end's queue, and none passes one that waits for several slots. */
void scheduler_hand_out(struct scheduler *scheduler)
{
    const struct graph *graph = scheduler->graph;
    bool may_queue = scheduler->back_end_queues;
    for (struct task *task = graph->tasks;
         !scheduler->failure && task < graph->tasks + graph->count.tasks; task++) {
        if (task->state != TASK_PENDING)
            continue;
        if (!inputs_are_made(graph, task))
            may_queue = false;
        else if (placement_choose(graph, task, may_queue))
            hand_out(scheduler, task);
        else if (task->slots > 1 || graph->count.hosts == 1 || graph->job->on_nodes)
            return;
    }
}

void scheduler_fill_queue(const struct scheduler *scheduler)
{
    const struct graph *graph = scheduler->graph;
    uint64_t slots = 0, lines = 0;
    for (const struct host *host = graph->hosts; host < graph->hosts + graph->count.hosts; host++) {
        slots += host->slots;
        lines += host->task_count;
    }
    for (; lines < min_u64(slots, scheduler->unfinished); lines++)
        dprintf(scheduler->back_end, "none\n");
}

static void note_login(const struct scheduler *scheduler, const struct task *task)
{
    struct attempt *attempt = attempt_at(scheduler, task);
    scheduler->graph->hosts[task->host].logins -= attempt->logging_in;
    attempt->logging_in = false;
}

/* Makes the task pending again. Whatever its attempt still says is passed over. */
static void end_attempt(const struct scheduler *scheduler, struct task *task)
{
    struct attempt *attempt = attempt_at(scheduler, task);
    struct host *host = &scheduler->graph->hosts[task->host];
    note_login(scheduler, task);
    take_back(scheduler, task);
    free(attempt->result.bytes);
    *attempt = (struct attempt){.number = attempt->number + 1, .suspicion = attempt->suspicion};
    host->busy_slots -= task->slots;
    host->task_count--;
    task->state = TASK_PENDING;
    task->progress.done = 0;
}

/* Takes over the messages. Only the first failure speaks: a full disk makes all say the same. */
static void give_up(struct scheduler *scheduler, int status, char *messages)
{
    if (scheduler->failure) {
        free(messages);
        return;
    }
    scheduler->failure = status == STATUS_DAMAGED || status == STATUS_USAGE ? status : 1;
    scheduler->messages = messages;
}

/* `problem` follows the host's name. A host's tasks end by themselves once they are taken back, but
 * a node's may never be heard of again. */
static void drop_host(struct scheduler *scheduler, uint32_t index, const char *problem)
{
    const struct graph *graph = scheduler->graph;
    struct host *host = &graph->hosts[index];
    if (host->dead)
        return;
    host->dead = true;
    const char *name = graph_string(graph, host->name);
    bool on_nodes = graph->job->on_nodes, any_left = placement_any_host_is_left(graph);
    if (on_nodes && !any_left)
        give_up(scheduler, STATUS_FAILED,
                format_string("spillgram: the node %s %s; no node is left" RESUME_ADVICE, name,
                              problem));
    else
        journal_warning("the %s %s %s; %s", on_nodes ? "node" : "host", name, problem,
                        any_left ? "its tasks run elsewhere"
                                 : "no host is left, so all tasks run on this machine");
    for (struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (is_handed_out(task) && task->host == index && on_nodes)
            end_attempt(scheduler, task);
        else if (is_handed_out(task) && task->host == index)
            take_back(scheduler, task);
    }
}

/* The tasks of one program mostly need alike, so those still to come are spared a failure. */
static void raise_memory(const struct graph *graph, const struct task *task, const char *output)
{
    json_t *printed = json_loads(output, JSON_DISABLE_EOF_CHECK, NULL);
    json_int_t stated = json_integer_value(json_object_get(printed, "needed_memory_bytes"));
    json_decref(printed);
    uint64_t had = task_memory_share(graph, task);
    uint64_t needed = stated > 0 && (uint64_t)stated > had ? (uint64_t)stated : 2 * had;
    for (struct task *other = graph->tasks; other < graph->tasks + graph->count.tasks; other++)
        if (strcmp(graph_word(graph, other->arguments, 0), graph_word(graph, task->arguments, 0)) ==
            0)
            other->needed_memory_bytes = max_u64(other->needed_memory_bytes, needed);
}

static void handle_failure(struct scheduler *scheduler, struct task *task,
                           const struct program_result *program)
{
    const struct graph *graph = scheduler->graph;
    const char *name = graph_string(graph, task->name);
    int status = program->status;
    /* Slurm kills a step that passes its memory. */
    bool lacks_memory = status == STATUS_NEEDS_MEMORY || (graph->job->on_nodes && status > 128);
    if (lacks_memory && task_memory_share(graph, task) < placement_most_memory(graph, task)) {
        raise_memory(graph, task, program->output);
    } else if (graph->hosts[task->host].login) {
        /* It may fail for its input or for its host's disk. Running it here tells which. */
        char *words = last_words_of(program->messages);
        task->stays_here = true;
        task->suspect_host = lacks_memory ? 0 : task->host;
        attempt_at(scheduler, task)->suspicion =
            format_string("failed at the task %s (status %d)%s", name, status, words);
        free(words);
    } else if (status > 128) {
        give_up(
            scheduler, status,
            format_string("%sspillgram: the task %s was ended by signal %d (%s)%s" RESUME_ADVICE,
                          program->messages, name, status - 128, strsignal(status - 128),
                          status == 128 + SIGKILL ? ", perhaps for lack of memory" : ""));
    } else {
        give_up(scheduler, status,
                format_string("%s\nspillgram: the task %s failed with status %d", program->messages,
                              name, status));
    }
}

static void remove_unneeded_files(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->outputs.count; i++)
        if (task_output(graph, task, i)->unfinished_readers == 0)
            housekeeping_remove_scratch(graph, task_output(graph, task, i));
    for (uint32_t i = 0; i < task->inputs.count; i++)
        if (--task_input(graph, task, i)->unfinished_readers == 0)
            housekeeping_remove_scratch(graph, task_input(graph, task, i));
}

/* Returns false if a remade output is not what its other readers had. */
static bool record_outputs(const struct graph *graph, const struct task *task,
                           const struct task_result *result)
{
    bool as_before = true;
    for (uint32_t i = 0; i < task->outputs.count && i < result->output_count; i++) {
        struct file *file = task_output(graph, task, i);
        as_before &= content_equal(result->outputs[i], file->content);
        file->content = result->outputs[i];
        file->presence = FILE_INTACT;
        if (graph->job->on_nodes)
            refresh_directory_of(graph_string(graph, file->path));
    }
    return as_before || !task->remade;
}

static void handle_success(struct scheduler *scheduler, struct task *task,
                           const struct task_result *result)
{
    const struct graph *graph = scheduler->graph;
    const struct program_result *program = &result->program;
    bool consistent = record_outputs(graph, task, result);
    task->started = result->started;
    task->ended = result->ended;
    task->memory_bytes = program->peak_memory_bytes;
    struct task_outcome outcome = {program->cpu_seconds, program->peak_memory_bytes,
                                   json_loads(program->output, JSON_ALLOW_NUL, NULL)};
    marker_write(graph, task, graph_string(graph, graph->hosts[task->host].name), &outcome);
    if (consistent) {
        fputs(program->messages, stderr);
        journal_task_messages(outcome.findings, graph->job->quiet);
        task->state = TASK_FINISHED;
        scheduler->unfinished--;
        if (task->suspect_host)
            drop_host(scheduler, task->suspect_host, attempt_at(scheduler, task)->suspicion);
        /* Removing big files takes a while. A lone worker waits for it, and so needs least disk. */
        if (graph->job->workers > 1)
            scheduler_hand_out(scheduler);
        remove_unneeded_files(graph, task);
    } else {
        give_up(scheduler, STATUS_DAMAGED,
                format_string("spillgram: a file came out differently this time"));
    }
    json_decref(outcome.findings);
}

static void handle_end(struct scheduler *scheduler, struct task *task, const char *words)
{
    const struct graph *graph = scheduler->graph;
    struct task_result result = {0};
    if (!task_result_parse(&attempt_at(scheduler, task)->result, &result)) {
        char *last_words = last_words_of(words);
        result.problem =
            format_string("lost the task %s%s", graph_string(graph, task->name), last_words);
        free(last_words);
    }
    end_attempt(scheduler, task);
    graph->hosts[task->host].sent_bytes += result.sent_bytes;
    graph->hosts[task->host].received_bytes += result.received_bytes;
    for (uint32_t i = 0; i < task->inputs.count; i++)
        if (task_input(graph, task, i)->producer == NO_TASK)
            graph_check_source(graph, task_input(graph, task, i));
    if (result.problem && task->host == 0)
        give_up(scheduler, STATUS_FAILED,
                format_string("spillgram: this machine %s" RESUME_ADVICE, result.problem));
    else if (result.problem)
        drop_host(scheduler, task->host, result.problem);
    else if (result.program.status != 0)
        handle_failure(scheduler, task, &result.program);
    else
        handle_success(scheduler, task, &result);
    task_result_free(&result);
}

static void handle_event(struct scheduler *scheduler, struct task *task, const char *kind,
                         char *rest)
{
    struct attempt *attempt = attempt_at(scheduler, task);
    attempt->silent_seconds = 0;
    if (strcmp(kind, "started") == 0) {
        task->state = TASK_RUNNING;
        task->input_bytes = task_input_bytes(scheduler->graph, task);
        attempt->pid = scheduler->graph->job->on_nodes ? 0 : (int)strtol(rest, NULL, 10);
    } else if (strcmp(kind, "progress") == 0) {
        uint64_t *figures[] = {&task->progress.ticks, &task->progress.done, &task->progress.total,
                               &task->memory_bytes};
        for (size_t i = 0; i < LENGTH_OF(figures); i++)
            *figures[i] = strtoull(rest, &rest, 10);
        note_login(scheduler, task);
    } else if (strcmp(kind, "result") == 0) {
        task_result_collect(&attempt->result, rest);
    } else if (strcmp(kind, "ended") == 0) {
        handle_end(scheduler, task, rest);
    }
}

bool scheduler_take_event(struct scheduler *scheduler, char *line)
{
    char *rest;
    uint64_t index = strtoull(line, &rest, 10);
    if (rest == line || *rest != '.' || index >= scheduler->graph->count.tasks)
        return false;
    uint64_t number = strtoull(rest + 1, &rest, 10);
    rest += *rest == ' ';
    char *kind = strsep(&rest, " ");
    struct task *task = &scheduler->graph->tasks[index];
    if (is_handed_out(task) && number == attempt_at(scheduler, task)->number)
        handle_event(scheduler, task, kind, rest ? rest : strchr(kind, '\0'));
    return true;
}

void scheduler_check_nodes(struct scheduler *scheduler, double seconds)
{
    const struct graph *graph = scheduler->graph;
    double patience = longest_silence_seconds();
    for (const struct task *task = graph->tasks;
         graph->job->on_nodes && patience > 0 && task < graph->tasks + graph->count.tasks; task++) {
        double limit = patience * (task->state == TASK_QUEUED ? PATIENCE_FACTOR_BEFORE_START : 1);
        if (is_handed_out(task) &&
            (attempt_at(scheduler, task)->silent_seconds += seconds) > limit) {
            char *problem = format_string("has been silent for %.0f s", limit);
            drop_host(scheduler, task->host, problem);
            free(problem);
        }
    }
}

const struct task *scheduler_find_vanished(const struct scheduler *scheduler)
{
    for (uint32_t i = 0; i < scheduler->graph->count.tasks; i++)
        if (scheduler->attempts[i].pid && !process_is_alive(scheduler->attempts[i].pid))
            return &scheduler->graph->tasks[i];
    return NULL;
}

void scheduler_free(struct scheduler *scheduler)
{
    const struct graph *graph = scheduler->graph;
    for (struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (is_handed_out(task))
            end_attempt(scheduler, task);
        free(attempt_at(scheduler, task)->suspicion);
    }
    free(scheduler->attempts);
    free(scheduler->messages);
}
