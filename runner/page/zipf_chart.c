#include "runner/page/zipf_chart.h"

#include "runner/page/gnuplot.h"
#include "runner/page/html.h"

#include <math.h>

enum {
    HEIGHT = 240
};

struct zipf_point {
    double rank, count;
};

static struct zipf_point point_at(const struct run *run, size_t index)
{
    const json_t *pair = json_array_get(run_part(run, "zipf"), index);
    return (struct zipf_point){figure_of(json_array_get(pair, 0)),
                               figure_of(json_array_get(pair, 1))};
}

/* A logarithmic axis has no place for 0, which is the count in a text without words. */
static bool is_drawable(struct zipf_point point)
{
    return point.rank >= 1 && point.count >= 1;
}

static void put_curve(FILE *script, const struct run *run, size_t number, struct zipf_point *most)
{
    fprintf(script, "$run%zu << END\n", number);
    struct zipf_point point;
    for (size_t i = 0; is_drawable(point = point_at(run, i)); i++) {
        fprintf(script, "%.0f %.0f\n", point.rank, point.count);
        *most = (struct zipf_point){fmax(most->rank, point.rank), fmax(most->count, point.count)};
    }
    fputs("END\n", script);
}

void zipf_chart_write(FILE *page, const struct runs *runs)
{
    double first_count = 0;
    for (size_t i = 0; i < runs->count && first_count == 0; i++)
        if (is_drawable(point_at(&runs->items[i], 0)))
            first_count = point_at(&runs->items[i], 0).count;
    if (first_count == 0)
        return;

    FILE *script = gnuplot_begin(HEIGHT);
    struct zipf_point most = {10, 10};
    for (size_t i = 0; i < runs->count; i++)
        put_curve(script, &runs->items[i], i, &most);
    fprintf(script,
            "set margins 8,2,3,0.6\nset logscale xy\nset grid xtics ytics linestyle 1\n"
            "set format xy '%%.0s%%c'\nset xlabel 'rank of the word' offset 0,0.4\n"
            "set ylabel 'occurrences' offset 1,0\nset xrange [1:%g]\nset yrange [0.8:%g]\n"
            "plot %g / x dashtype 2 linecolor rgb '#888888'",
            most.rank * 1.3, most.count * 1.5, first_count);
    for (size_t i = 0; i < runs->count; i++) {
        /* Among several, the first is a wide and pale band, so that an equal one shows on it. */
        bool is_band = i == 0 && runs->count > 1;
        if (is_drawable(point_at(&runs->items[i], 0)))
            fprintf(script, ", $run%zu with lines linewidth %d linecolor rgb '#%s%s'", i,
                    is_band ? 8 : 2, is_band ? "90" : "00", runs->items[i].colour + 1);
    }
    fputc('\n', script);

    html_open_chart(page, runs, "Zipf curve");
    gnuplot_draw(script, page, "Zipf curve");
    html(page, "<p class=\"note\">The dashed line is Zipf&#39;s law: occurrences fall as "
               "1 / rank.</p></div>\n");
}
