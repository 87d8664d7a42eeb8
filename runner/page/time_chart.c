#include "runner/page/time_chart.h"

#include "runner/page/figure.h"
#include "runner/page/gnuplot.h"
#include "runner/page/html.h"

#include <math.h>
#include <stdlib.h>

enum {
    HEIGHT = 220,
    LEAST_SAMPLES = 4,
    STEPS = 60,
};

#define HEADROOM 1.05

struct quantity {
    const char *title, *key, *per;
    bool is_speed; /* a step shows the mean of a speed, and the peak of anything else */
    const char *meaning, *stand_in;
};

struct curve {
    double end_seconds;
    double steps[STEPS]; /* of equal length */
};

static bool has_samples(const struct run *run)
{
    return json_array_size(run_part(run, "throughput")) >= LEAST_SAMPLES;
}

/* A new list of samples. Each holds from the one before it until its own "seconds". */
static json_t *samples_of(const struct run *run)
{
    if (has_samples(run))
        return json_incref(run_part(run, "throughput"));
    json_t *samples = json_array(), *stage;
    size_t index;
    double end = 0;
    json_array_foreach(run_part(run, "stages"), index, stage)
    {
        double seconds = figure_in(stage, "seconds");
        end += seconds;
        json_array_append_new(samples,
                              json_pack("{sf sf sf}", "seconds", end, "bytes_per_second",
                                        ratio_of(figure_in(stage, "input_bytes"), seconds),
                                        "memory_bytes", figure_in(stage, "peak_memory_bytes")));
    }
    return samples;
}

static struct curve curve_of(const struct run *run, const struct quantity *quantity)
{
    json_t *samples = samples_of(run), *sample;
    struct curve curve = {
        .end_seconds = figure_in(json_array_get(samples, json_array_size(samples) - 1), "seconds")};
    double from = 0;
    size_t index;
    json_array_foreach(samples, index, sample)
    {
        double until = ratio_of(figure_in(sample, "seconds"), curve.end_seconds) * STEPS;
        double amount = figure_in(sample, quantity->key);
        for (int step = 0; step < STEPS; step++) {
            double overlap = fmin(until, step + 1) - fmax(from, step);
            if (overlap > 0)
                curve.steps[step] = quantity->is_speed ? curve.steps[step] + amount * overlap
                                                       : fmax(curve.steps[step], amount);
        }
        from = until;
    }
    json_decref(samples);
    return curve;
}

static int greatest_first(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first < second) - (first > second);
}

static double peak_of(const struct curve *curve)
{
    double peak = 0;
    for (int step = 0; step < STEPS; step++)
        peak = fmax(peak, curve->steps[step]);
    return peak;
}

/* A stage that only skims its input makes a short burst, which would flatten all the rest. */
static double top_without_bursts(struct curve curve)
{
    qsort(curve.steps, STEPS, sizeof curve.steps[0], greatest_first);
    double sustained = curve.steps[STEPS / 10];
    return sustained > 0 && curve.steps[0] > 3 * sustained ? 2 * sustained : curve.steps[0];
}

static void draw(FILE *page, const struct runs *runs, const struct quantity *quantity,
                 const struct curve *curves, double top)
{
    double end_seconds = 0;
    for (size_t i = 0; i < runs->count; i++)
        end_seconds = fmax(end_seconds, curves[i].end_seconds);
    FILE *script = gnuplot_begin(HEIGHT);
    double time_unit = gnuplot_put_time_axis(script, end_seconds);
    double size_unit = gnuplot_put_size_axis(script, HEADROOM * top, quantity->per);
    for (size_t i = 0; i < runs->count; i++) {
        double width = curves[i].end_seconds / time_unit / STEPS;
        fprintf(script, "$run%zu << END\n", i);
        for (int step = 0; step < STEPS; step++) {
            double height = fmin(curves[i].steps[step], HEADROOM * top) / size_unit;
            fprintf(script, "%g %g\n%g %g\n", step * width, height, (step + 1) * width, height);
        }
        fputs("END\n", script);
    }
    fputs("set margins 10,2.5,1.8,0.6\nset grid ytics linestyle 1\n"
          "set style fill transparent solid 0.15 noborder\nplot ",
          script);
    for (size_t i = 0; i < runs->count; i++)
        fprintf(script,
                "$run%zu with filledcurves x1 fillcolor rgb '%s', "
                "$run%zu with lines linewidth 1.6 linecolor rgb '%s'%s",
                i, runs->items[i].colour, i, runs->items[i].colour,
                i + 1 < runs->count ? ", " : "\n");
    gnuplot_draw(script, page, quantity->title);
}

static void write_chart(FILE *page, const struct runs *runs, const struct quantity *quantity)
{
    struct curve curves[MAX_RUNS];
    double peak = 0, top = 0;
    for (size_t i = 0; i < runs->count; i++) {
        curves[i] = curve_of(&runs->items[i], quantity);
        peak = fmax(peak, peak_of(&curves[i]));
        top = quantity->is_speed ? fmax(top, top_without_bursts(curves[i])) : peak;
    }
    html_open_chart(page, runs, quantity->title);
    draw(page, runs, quantity, curves, top);
    html(page, "<p class=\"note\">%s", quantity->meaning);
    if (peak > top)
        html(page, " Short bursts are cut off at the top.");
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++)
        if (!has_samples(run))
            html(page,
                 " The run <bdi>%s</bdi> was too short to be sampled, so its stages are drawn end "
                 "to end, each at its %s.",
                 run_name(run), quantity->stand_in);
    html(page, "</p></div>\n");
}

void time_chart_write_throughput(FILE *page, const struct runs *runs)
{
    write_chart(page, runs,
                &(struct quantity){"Throughput over time", "bytes_per_second", "/s", true,
                                   "What all tasks read, work files included.", "mean speed"});
}

void time_chart_write_memory(FILE *page, const struct runs *runs)
{
    write_chart(page, runs,
                &(struct quantity){"Memory over time", "memory_bytes", "", false,
                                   "What the running tasks held together.", "peak"});
}
