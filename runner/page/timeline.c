#include "runner/page/timeline.h"

#include "runner/page/gnuplot.h"
#include "runner/page/html.h"

#include <math.h>
#include <string.h>

enum {
    LANE_PIXELS = 28,
    AXIS_PIXELS = 36,
};

#define THINNEST_SHARE 0.008

static bool ran(const json_t *task)
{
    return !json_is_true(json_object_get(task, "reused"));
}

static double end_of_last_task(const struct run *run)
{
    double end = 0;
    size_t index;
    const json_t *task;
    json_array_foreach(run_part(run, "tasks"), index, task) if (ran(task)) end =
        fmax(end, figure_in(task, "started_seconds") + figure_in(task, "seconds"));
    return end;
}

static void put_lane(FILE *script, const struct run *run, const char *stage, size_t lane,
                     double unit_seconds, double least_seconds)
{
    fputs("set ytics add (", script);
    gnuplot_put_label(script, stage);
    fprintf(script, " %zu)\n", lane);
    size_t index;
    const json_t *task;
    json_array_foreach(run_part(run, "tasks"), index, task)
    {
        if (!ran(task) || strcmp(string_in(task, "stage"), stage) != 0)
            continue;
        double start = figure_in(task, "started_seconds");
        double end = start + fmax(figure_in(task, "seconds"), least_seconds);
        fprintf(script, "set object rectangle from %g,%g to %g,%g\n", start / unit_seconds,
                (double)lane - 0.33, end / unit_seconds, (double)lane + 0.33);
    }
}

void timeline_write(FILE *page, const struct runs *runs, const struct run *run)
{
    const json_t *stages = run_part(run, "stages"), *stage;
    size_t lanes = json_array_size(stages), lane;
    if (end_of_last_task(run) == 0 || lanes == 0)
        return;
    /* All runs get the same axis, so that their charts can be compared. */
    double end = 0;
    for (size_t i = 0; i < runs->count; i++)
        end = fmax(end, end_of_last_task(&runs->items[i]));
    FILE *script = gnuplot_begin(lanes * LANE_PIXELS + AXIS_PIXELS);
    double unit_seconds = gnuplot_put_time_axis(script, end);
    fprintf(script,
            "set margins 10,2.5,1.8,0\nset grid xtics linestyle 1\n"
            "set ytics ('' 0)\nset yrange [%zu - 0.5:-0.5]\n"
            "set style rectangle fillcolor rgb '%s' fillstyle transparent solid 0.55 noborder\n",
            lanes, run->colour);
    json_array_foreach(stages, lane, stage)
        put_lane(script, run, string_in(stage, "name"), lane, unit_seconds, end * THINNEST_SHARE);
    fputs("plot NaN\n", script);

    html_open_card(page, runs, run, "Tasks over time");
    gnuplot_draw(script, page, "Tasks over time");
    html(page, "<p class=\"note\">The colour is stronger where tasks ran together.</p></div>\n");
}
