#include "runner/page/bar_chart.h"

#include "lib/base/bytes.h"
#include "runner/page/gnuplot.h"
#include "runner/page/html.h"

#include <math.h>

/* The y axis counts pixels from the top. */
enum {
    LEAST_HEIGHT = 220,
    LEAST_BAR_PIXELS = 17,
    GAP_PIXELS = 14,
};

#define ROOM_FOR_FIGURES 1.36

static double length_of(const struct bar_chart *chart, const json_t *entry)
{
    return chart->key ? figure_in(entry, chart->key) : figure_of(entry);
}

static double longest_bar(const struct bar_chart *chart, const struct run *run)
{
    double longest = 0;
    const char *name;
    const json_t *unused;
    json_object_foreach(chart->names, name, unused) longest =
        fmax(longest, length_of(chart, run_entry(run, chart->list, name)));
    return longest;
}

static size_t bar_pixels(const struct runs *runs, const struct bar_chart *chart)
{
    size_t group_pixels = LEAST_HEIGHT / json_object_size(chart->names);
    return max_u64(group_pixels * 2 / 3 / runs->count, LEAST_BAR_PIXELS);
}

static void put_group(FILE *script, const struct runs *runs, const struct bar_chart *chart,
                      const char *name, size_t top)
{
    size_t pixels = bar_pixels(runs, chart);
    fputs("set ytics add (", script);
    gnuplot_put_label(script, name);
    fprintf(script, " %zu)\n", top + runs->count * pixels / 2);
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        const json_t *entry = run_entry(run, chart->list, name);
        double length = length_of(chart, entry);
        bool pale = runs->count == 1 && length < longest_bar(chart, run);
        if (entry) {
            fprintf(script,
                    "set object rectangle from 0,%zu to %g,%zu fillcolor rgb '%s' "
                    "fillstyle transparent solid %g noborder\nset label ",
                    top + 1, length, top + pixels - 1, run->colour, pale ? 0.5 : 1);
            gnuplot_put_label(script, chart->format(length).text);
            fprintf(script, " at %g,%zu offset 0.6,0\n", length, top + pixels / 2);
        }
        top += pixels;
    }
}

void bar_chart_write(FILE *page, const struct runs *runs, const struct bar_chart *chart)
{
    if (json_object_size(chart->names) == 0)
        return;
    size_t group_pixels = runs->count * bar_pixels(runs, chart) + GAP_PIXELS;
    size_t height = json_object_size(chart->names) * group_pixels, top = GAP_PIXELS / 2;
    double longest = 0;
    for (size_t i = 0; i < runs->count; i++)
        longest = fmax(longest, longest_bar(chart, &runs->items[i]));

    FILE *script = gnuplot_begin(height);
    fprintf(script,
            "set margins 10,0,0,0\nset border 2\nunset xtics\nset ytics ('' 0)\n"
            "set xrange [0:%g]\nset yrange [%zu:0]\n",
            longest > 0 ? longest * ROOM_FOR_FIGURES : 1, height);
    const char *name;
    const json_t *unused;
    json_object_foreach(chart->names, name, unused)
    {
        put_group(script, runs, chart, name, top);
        top += group_pixels;
    }
    fputs("plot NaN\n", script);

    html_open_chart(page, runs, chart->title);
    gnuplot_draw(script, page, chart->title);
    html(page, "</div>\n");
}
