#include "runner/progress_view.h"

#include "common/memory.h"
#include "runner/disk_space.h"
#include "runner/journal.h"
#include "runner/stage_tally.h"
#include "runner/status.h"
#include "runner/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    BAR_CELLS = 24
};

static const double BAR_SECONDS = 0.1, STATUS_SECONDS = 0.25;
/* Lines and samples thin out as the run gets longer, so that a week's are still few. */
static const double LINE_SECONDS = 5, LINE_SHARE_OF_RUN = 0.05, LONGEST_LINE_SECONDS = 300;
static const double SAMPLE_SECONDS = 0.1, SAMPLE_SHARE_OF_RUN = 0.01;
static const double DISK_WALK_SHARE_OF_TIME = 0.01;

struct stage_state {
    uint32_t tasks, done, scheduled;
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
        state.scheduled += task_is_scheduled(task);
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
        .stage_ended = allocate(graph->job->stages.count, sizeof(bool)),
        .stage = UINT32_MAX,
        .next_line = now + LINE_SECONDS,
        .next_sample = now + SAMPLE_SECONDS,
        .last_sample = now,
    };
}

void progress_view_clear(struct progress_view *view)
{
    if (view->bar_shown)
        fputs("\r\033[K", stderr);
    view->bar_shown = false;
}

void progress_view_free(struct progress_view *view)
{
    progress_view_clear(view);
    free(view->stage_ended);
}

static void print_stage_end(const struct graph *graph, uint32_t stage, struct stage_state state)
{
    struct stage_tally tally = {0};
    uint64_t read_bytes = 0;
    for (const struct task *task = graph->tasks; task < graph->tasks + graph->count.tasks; task++) {
        if (task->stage == stage && task_is_scheduled(task)) {
            stage_tally_add(&tally,
                            (struct task_period){task->started, task->ended, task->memory_bytes});
            read_bytes += task->input_bytes;
        }
    }
    char reused[32] = "";
    if (state.scheduled < state.tasks)
        snprintf(reused, sizeof reused, " (%u more reused)", state.tasks - state.scheduled);
    fprintf(stderr, "%-10s %7s  %u task%s%s, %s in, %s of memory\n", graph_stage_name(graph, stage),
            duration_text(stage_tally_seconds(&tally)).text, state.scheduled,
            state.scheduled == 1 ? "" : "s", reused, size_text(read_bytes).text,
            size_text(stage_tally_peak_memory(&tally)).text);
    free(tally.periods);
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
        if (task->state >= TASK_RUNNING)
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

/* Returns whether any has just ended. `current` becomes the first that has not. */
static bool end_stages(struct progress_view *view, uint32_t *current)
{
    bool any_ended = false;
    *current = UINT32_MAX;
    for (uint32_t stage = 0; stage <= view->graph->job->stop_stage; stage++) {
        struct stage_state state = state_of(view->graph, stage);
        if (state.done < state.tasks && *current == UINT32_MAX)
            *current = stage;
        if (state.done < state.tasks || !state.scheduled || view->stage_ended[stage])
            continue;
        view->stage_ended[stage] = any_ended = true;
        progress_view_clear(view);
        if (!view->graph->job->quiet)
            print_stage_end(view->graph, stage, state);
        if (view->stage == UINT32_MAX)
            view->stage = stage;
    }
    return any_ended;
}

bool progress_view_update(struct progress_view *view, double idle_seconds)
{
    const struct job *job = view->graph->job;
    double now = steady_seconds();
    uint32_t current;
    bool any_ended = end_stages(view, &current);
    if (view->stage != UINT32_MAX && (any_ended || now >= view->next_sample))
        take_sample(view, now);
    if (current == UINT32_MAX)
        return any_ended;
    struct stage_state state = state_of(view->graph, current);
    if (current != view->stage) {
        view->stage = current;
        view->stage_began = view->next_status = now;
        view->stage_began_at_fraction = state.fraction;
    }
    if (now >= view->next_status) {
        status_report(graph_stage_name(view->graph, current),
                      (current + state.fraction) / (job->stop_stage + 1), idle_seconds);
        view->next_status = now + STATUS_SECONDS;
    }
    if (!job->quiet)
        show_progress(view, state, now);
    return any_ended;
}
