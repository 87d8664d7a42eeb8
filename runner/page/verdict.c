#include "runner/page/verdict.h"

#include "runner/page/figure.h"
#include "runner/page/html.h"

#include <math.h>
#include <string.h>

/* In a shorter stage, starting its processes hides any other cause. */
#define LEAST_TELLING_SECONDS 0.5
#define MOST_OF_IT 0.7
#define SAME_TIME_MARGIN 0.05

struct stage_tasks {
    const json_t *longest;
    double seconds, cpu_seconds;
};

static const json_t *slowest_stage(const struct run *run)
{
    const json_t *slowest = NULL, *stage;
    size_t index;
    json_array_foreach(run_part(run, "stages"), index,
                       stage) if (!slowest || figure_in(stage, "seconds") >
                                                  figure_in(slowest, "seconds")) slowest = stage;
    return slowest;
}

static struct stage_tasks tasks_of(const struct run *run, const char *stage)
{
    struct stage_tasks tasks = {0};
    const json_t *task;
    size_t index;
    json_array_foreach(run_part(run, "tasks"), index, task)
    {
        if (strcmp(string_in(task, "stage"), stage) != 0)
            continue;
        tasks.seconds += figure_in(task, "seconds");
        tasks.cpu_seconds += figure_in(task, "cpu_seconds");
        if (figure_in(task, "seconds") > figure_in(tasks.longest, "seconds"))
            tasks.longest = task;
    }
    return tasks;
}

static void write_cause(FILE *page, const struct run *run, const json_t *stage)
{
    struct stage_tasks tasks = tasks_of(run, string_in(stage, "name"));
    double seconds = figure_in(stage, "seconds"), longest = figure_in(tasks.longest, "seconds");
    double workers = figure_in(run_part(run, "settings"), "workers");
    if (seconds < LEAST_TELLING_SECONDS || !tasks.longest)
        return;
    if (tasks.cpu_seconds < MOST_OF_IT * tasks.seconds)
        html(page,
             " Its tasks computed for only %s of their time, and otherwise waited: for a disk, "
             "the network or a free core.",
             as_percent(tasks.cpu_seconds / tasks.seconds).text);
    else if (longest > MOST_OF_IT * seconds && tasks.seconds < MOST_OF_IT * workers * seconds)
        html(page, " One task, <b>%s</b>, took %s of that, so more workers would not help.",
             string_in(tasks.longest, "name"), as_time(longest).text);
    else
        html(page, " The CPU limits it: it kept %s cores busy, with <code>--workers %s</code>.",
             as_decimal(tasks.cpu_seconds / seconds).text, as_count(workers).text);
}

static void write_bottleneck(FILE *page, const struct run *run)
{
    const json_t *stage = slowest_stage(run);
    double seconds = figure_in(stage, "seconds");
    if (!stage) {
        html(page, "<p>No stage ran.</p>\n");
        return;
    }
    html(page, "<p>The bottleneck is <b>%s</b>: %s, or %s of the time in all stages.",
         string_in(stage, "name"), as_time(seconds).text,
         as_percent(ratio_of(seconds, run_stage_seconds(run))).text);
    write_cause(page, run, stage);
    html(page, "</p>\n");
}

static double seconds_in(const struct run *run, const char *stage)
{
    return figure_in(run_entry(run, "stages", stage), "seconds");
}

static void write_largest_change(FILE *page, const struct runs *runs, const struct run *after)
{
    const struct run *before = &runs->items[0];
    json_t *stages = runs_names_in(runs, "stages"), *unused;
    const char *name, *changed = NULL;
    double largest = 0;
    json_object_foreach(stages, name, unused)
    {
        double change = fabs(seconds_in(after, name) - seconds_in(before, name));
        if (change > largest) {
            largest = change;
            changed = name;
        }
    }
    if (changed)
        html(page, " The largest change is in <b>%s</b>, from %s to %s.", changed,
             as_time(seconds_in(before, changed)).text, as_time(seconds_in(after, changed)).text);
    json_decref(stages);
}

/* A run that reused work is short for that reason alone, so then the stages are compared. */
static void write_comparison(FILE *page, const struct runs *runs, const struct run *after)
{
    const struct run *before = &runs->items[0];
    bool by_stages = run_reused_work(before) || run_reused_work(after);
    double old = by_stages ? run_stage_seconds(before) : figure_in(before->report, "seconds");
    double new = by_stages ? run_stage_seconds(after) : figure_in(after->report, "seconds");
    if (old <= 0 || new <= 0)
        return;
    double factor = fmax(old / new, new / old);
    if (factor < 1 + SAME_TIME_MARGIN)
        html(page, "<p><b>About as fast</b>");
    else
        html(page, "<p><b>%s times as %s</b>", as_decimal(factor).text,
             new < old ? "fast" : "slow");
    html(page, " as <bdi>%s</bdi>: %s against %s%s.", run_name(before), as_time(new).text,
         as_time(old).text, by_stages ? " in all stages, reused ones included" : "");
    write_largest_change(page, runs, after);
    if (strcmp(string_in(before->report, "job"), string_in(after->report, "job")) != 0)
        html(page, " The jobs differ.");
    else if (figure_in(before->report, "input_bytes") != figure_in(after->report, "input_bytes"))
        html(page, " The inputs differ in size.");
    html(page, "</p>\n");
}

void verdicts_write(FILE *page, const struct runs *runs)
{
    html(page, "<div class=\"grid\">\n");
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        html(page, "<div class=\"card verdict\" style=\"border-left-color:%s\">", run->colour);
        if (runs->count > 1)
            html(page, "<h3><bdi>%s</bdi></h3>\n", run_name(run));
        if (run > runs->items)
            write_comparison(page, runs, run);
        write_bottleneck(page, run);
        if (run_reused_work(run))
            html(page, "<p class=\"note\">This run reused earlier work, which keeps the figures "
                       "that were recorded then.</p>\n");
        html(page, "</div>\n");
    }
    html(page, "</div>\n");
}
