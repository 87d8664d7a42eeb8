#include "runner/status/progress_view.h"

#include "common/units.h"
#include "runner/execute/system.h"
#include "runner/plan/disk_space.h"
#include "runner/status/journal.h"
#include "runner/status/stage_lines.h"
#include "runner/status/status.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NO_STAGE UINT32_MAX

enum {
    BAR_CELLS = 24
};

static const double BAR_SECONDS = 0.1, STATUS_SECONDS = 0.25;
/* Lines and samples thin out as the run gets longer, so that a week's are still few. */
static const double LINE_SECONDS = 5, LINE_SHARE_OF_RUN = 0.05, LONGEST_LINE_SECONDS = 300;
static const double SAMPLE_SECONDS = 0.1, SAMPLE_SHARE_OF_RUN = 0.01;
static const double DISK_WALK_SHARE_OF_TIME = 0.01;

struct stage_state {
    uint32_t tasks, done;
    double fraction;
};

static double fraction_of(const struct task *task)
{
    struct progress progress = task->progress;
    if (task_is_done(task))
        return 1;
    return progress.total ? fmin((double)progress.done / (double)progress.total, 1) : 0;
}

static struct stage_state state_of(const struct graph *graph, uint32_t stage)
{
    struct stage_state state = {0};
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (task->stage != stage)
            continue;
        state.tasks++;
        state.done += task_is_done(task);
        state.fraction += fraction_of(task);
    }
    state.fraction /= fmax(state.tasks, 1);
    return state;
}

struct progress_view progress_view_create(const struct graph *graph)
{
    const char *terminal = getenv("TERM");
    double now = steady_seconds();
    return (struct progress_view){
        .graph = graph,
        .on_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .stage = NO_STAGE,
        .next_line = now + LINE_SECONDS,
        .next_sample = now + SAMPLE_SECONDS,
        .last_sample = now,
    };
}

void progress_view_clear(struct progress_view *view)
{
    if (view->bar_shown)
        fputs("\r\033[K", stderr);
    view->next_bar = 0;
    view->bar_shown = false;
}

static double run_seconds(const struct graph *graph)
{
    return wall_seconds() - (double)graph->job->run_id * 1e-6;
}

static void show_progress(struct progress_view *view, struct stage_state state, double now)
{
    double gained = state.fraction - view->stage_began_at_fraction;
    double left = (now - view->stage_began) * (1 - state.fraction) / fmax(gained, 1e-9);
    const char *stage = graph_stage_name(view->graph, view->stage);
    struct short_text eta = gained > 1e-3 ? duration_text(left) : (struct short_text){"?"};
    if (view->on_terminal && now >= view->next_bar) {
        char bar[BAR_CELLS + 1] = "";
        memset(bar, '-', BAR_CELLS);
        memset(bar, '#', (size_t)(state.fraction * BAR_CELLS));
        fprintf(stderr, "\r%-10s [%s] %3.0f%%  %u/%u tasks  ETA %s\033[K", stage, bar,
                100 * state.fraction, state.done, state.tasks, eta.text);
        view->bar_shown = true;
        view->next_bar = now + BAR_SECONDS;
    } else if (!view->on_terminal && now >= view->next_line) {
        fprintf(stderr, "%-10s %3.0f%%, %u of %u tasks done, ETA %s\n", stage, 100 * state.fraction,
                state.done, state.tasks, eta.text);
        double pause = fmax(LINE_SECONDS, run_seconds(view->graph) * LINE_SHARE_OF_RUN);
        view->next_line = now + fmin(pause, LONGEST_LINE_SECONDS);
    }
}

static void take_sample(struct progress_view *view, double now)
{
    const struct graph *graph = view->graph;
    double read_bytes = 0;
    uint64_t memory_bytes = 0;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        /* The split gets all the texts, and reads next to nothing of them. */
        if (task->state >= TASK_RUNNING && !task->lists_inputs)
            read_bytes += fraction_of(task) * (double)task->input_bytes;
        memory_bytes += task->state == TASK_RUNNING ? task->memory_bytes : 0;
    }
    if (now >= view->next_disk_walk) {
        view->disk_bytes = disk_space_in_use();
        view->next_disk_walk = now + (steady_seconds() - now) / DISK_WALK_SHARE_OF_TIME;
    }
    double speed = fmax(read_bytes - view->last_sample_bytes, 0) / (now - view->last_sample);
    journal_add("sample",
                json_pack("{sf ss sI sI sI}", "seconds", round(run_seconds(graph) * 1000) / 1000,
                          "stage", graph_stage_name(graph, view->stage), "bytes_per_second",
                          (json_int_t)speed, "memory_bytes", (json_int_t)memory_bytes, "disk_bytes",
                          (json_int_t)view->disk_bytes));
    view->last_sample = now;
    view->last_sample_bytes = read_bytes;
    view->next_sample = now + fmax(SAMPLE_SECONDS, run_seconds(graph) * SAMPLE_SHARE_OF_RUN);
}

static uint32_t first_unfinished_stage(const struct graph *graph)
{
    uint32_t first = NO_STAGE;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++)
        if (task_is_scheduled(task) && !task_is_done(task) && task->stage < first)
            first = task->stage;
    return first;
}

static void begin_stage(struct progress_view *view, uint32_t stage, double now)
{
    view->stage = stage;
    view->stage_began = view->next_status = now;
    view->stage_began_at_fraction = state_of(view->graph, stage).fraction;
    progress_view_clear(view);
    stage_lines_print(view->graph, stage);
}

bool progress_view_update(struct progress_view *view, double idle_seconds)
{
    const struct job *job = view->graph->job;
    double now = steady_seconds();
    uint32_t current = first_unfinished_stage(view->graph);
    bool changed = current != view->stage;
    if (view->stage != NO_STAGE && (changed || now >= view->next_sample))
        take_sample(view, now);
    if (current == NO_STAGE) {
        view->stage = NO_STAGE;
        return false;
    }
    if (changed)
        begin_stage(view, current, now);
    struct stage_state state = state_of(view->graph, current);
    if (now >= view->next_status) {
        status_report(graph_stage_name(view->graph, current),
                      (current + state.fraction) / (job->stop_stage + 1), idle_seconds);
        view->next_status = now + STATUS_SECONDS;
    }
    if (!job->quiet)
        show_progress(view, state, now);
    return changed;
}
