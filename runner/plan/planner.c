#include "runner/plan/planner.h"

#include "common/fail.h"
#include "common/job/shared_file.h"
#include "runner/graph/graph_file.h"
#include "runner/plan/marker.h"
#include "runner/status/journal.h"

#include <unistd.h>

/* Whether the content of its outputs is known before anything runs. */
static bool is_settled(const struct task *task)
{
    return task->state == TASK_REUSED || task->remade;
}

static bool inputs_are_settled(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        uint32_t producer = task_input(graph, task, i)->producer;
        if (producer != NO_TASK && !is_settled(&graph->tasks[producer]))
            return false;
    }
    return true;
}

static bool reuse_marker(const struct graph *graph, struct task *task, bool this_run_only)
{
    struct marker marker;
    if (!inputs_are_settled(graph, task) || !marker_read(graph_string(graph, task->name), &marker))
        return false;
    bool valid = marker.key == task_key(graph, task) &&
                 (!this_run_only || marker.run_id == graph->job->run_id);
    for (uint32_t i = 0; valid && i < task->outputs.count; i++)
        task_output(graph, task, i)->content = marker_output_content(&marker, i);
    if (valid) {
        task->ran_in_earlier_phase = marker.run_id == graph->job->run_id;
        task->started = marker.started;
        task->ended = marker.ended;
        task->memory_bytes = marker.outcome.peak_memory_bytes;
    }
    marker_free(&marker);
    return valid;
}

/* Each phase's graph extends the one before, so their indexes agree. */
static void inherit_from_last_phase(const struct graph *graph, enum trust trust)
{
    struct graph last = graph_file_open();
    graph->job->logged_stages = last.job->logged_stages;
    for (uint32_t i = 0; trust == TRUST_CHECKED_FILES && i < last.count.files; i++)
        if (content_equal(last.files[i].content, graph->files[i].content))
            graph->files[i].presence = last.files[i].presence;
    for (uint32_t i = 0; i < last.count.hosts; i++) {
        graph->hosts[i].dead = last.hosts[i].dead;
        graph->hosts[i].sent_bytes = last.hosts[i].sent_bytes;
        graph->hosts[i].received_bytes = last.hosts[i].received_bytes;
    }
}

static enum presence look_for(const struct graph *graph, const struct file *file)
{
    const char *path = graph_string(graph, file->path);
    const char *destination = graph_string(graph, file->destination);
    unsigned threads = graph->job->workers;
    bool exists = access(path, F_OK) == 0;
    if (exists && (graph->job->disposable || content_matches(path, threads, file->content)))
        return graph->tasks[file->producer].writes_part && !shared_file_holds(path) ? FILE_ABSENT
                                                                                    : FILE_INTACT;
    if (*destination && !file->streamed && content_matches(destination, threads, file->content))
        return FILE_PUBLISHED;
    if (!exists)
        return FILE_ABSENT;
    journal_warning("the work file %s is damaged, and is made again", path);
    return FILE_DAMAGED;
}

static bool is_needed(const struct file *file)
{
    return file->destination || file->unfinished_readers > 0 ||
           (file->reader_count == 0 && !file->scratch);
}

static bool lacks_an_output(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->outputs.count; i++) {
        struct file *file = task_output(graph, task, i);
        if (file->presence == FILE_UNCHECKED)
            file->presence = look_for(graph, file);
        if (file->presence == FILE_DAMAGED || (file->presence == FILE_ABSENT && is_needed(file)))
            return true;
    }
    return false;
}

static void mark_undone(const struct graph *graph, struct task *task, bool remade)
{
    for (uint32_t i = 0; task->state == TASK_REUSED && i < task->inputs.count; i++)
        task_input(graph, task, i)->unfinished_readers++;
    task->state = task->stage <= graph->job->stop_stage ? TASK_PENDING : TASK_DEFERRED;
    task->remade = remade;
}

/* One pass in declaration order. Returns whether it found more to run. */
static bool spread_undone(const struct graph *graph)
{
    bool changed = false;
    for (struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (is_settled(task) && !inputs_are_settled(graph, task))
            mark_undone(graph, task, false);
        else if (task->state == TASK_REUSED && task->stage <= graph->job->stop_stage &&
                 lacks_an_output(graph, task))
            mark_undone(graph, task, task->repeatable);
        else
            continue;
        changed = true;
    }
    return changed;
}

static void check_order_of_stages(const struct graph *graph, const struct task *task)
{
    for (uint32_t i = 0; i < task->inputs.count; i++) {
        const struct file *file = task_input(graph, task, i);
        if (file->producer != NO_TASK && graph->tasks[file->producer].stage > task->stage)
            fail("the task %s reads %s, which a later stage makes", graph_string(graph, task->name),
                 graph_string(graph, file->path));
    }
}

void planner_decide(struct graph *graph, enum trust trust)
{
    uint32_t first_planned = graph->job->first_planned_task;
    for (uint32_t i = 0; i < graph->count.tasks; i++) {
        struct task *task = &graph->tasks[i];
        check_order_of_stages(graph, task);
        bool forced = graph->job->force && task->stage <= graph->job->stop_stage;
        if (!reuse_marker(graph, task, forced || (trust >= TRUST_THIS_RUN && i >= first_planned)))
            mark_undone(graph, task, false);
    }
    if (graph_file_exists())
        inherit_from_last_phase(graph, trust);
    while (spread_undone(graph))
        continue;
    if (first_planned && !is_settled(&graph->tasks[first_planned - 1]))
        fail("the work directory changed during the run; run the command again");
}
