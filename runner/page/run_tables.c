#include "runner/page/run_tables.h"

#include "runner/page/figure.h"
#include "runner/page/html.h"

#include <math.h>
#include <string.h>

enum {
    MAX_SHOWN_INPUTS = 12
};

static bool open_table(FILE *page, const struct runs *runs, const struct run *run,
                       const char *title, const char *list)
{
    if (json_array_size(run_part(run, list)) == 0)
        return false;
    html_open_card(page, runs, run, title);
    html(page, "<div class=\"scroll\"><table class=\"%s\">\n", list);
    return true;
}

static void close_table(FILE *page)
{
    html(page, "</table></div></div>\n");
}

static const char *reuse_of(const json_t *stage)
{
    if (json_is_true(json_object_get(stage, "reused")))
        return "reused";
    return figure_in(stage, "reused_tasks") > 0 ? "partly reused" : "";
}

void table_of_stages(FILE *page, const struct runs *runs, const struct run *run)
{
    if (!open_table(page, runs, run, "Stages", "stages"))
        return;
    html(page, "<tr><th>stage<th>time<th>cores<th>memory<th>read<th>written<th>tasks\n");
    size_t index;
    const json_t *stage;
    json_array_foreach(run_part(run, "stages"), index, stage)
    {
        double seconds = figure_in(stage, "seconds");
        html(page, "<tr><td>%s <small>%s</small><td>%s<td>%s<td>%s<td>%s<td>%s<td>%s\n",
             string_in(stage, "name"), reuse_of(stage), as_time(seconds).text,
             as_decimal(ratio_of(figure_in(stage, "cpu_seconds"), seconds)).text,
             as_size(figure_in(stage, "peak_memory_bytes")).text,
             as_size(figure_in(stage, "input_bytes")).text,
             as_size(figure_in(stage, "output_bytes")).text,
             as_count(figure_in(stage, "tasks")).text);
    }
    close_table(page);
}

/* False too where the run has no sample of that context, since nothing is then known. */
static bool leaves_out(const struct run *run, const char *context, const json_t *word)
{
    size_t index, place;
    const json_t *sample, *follower;
    json_array_foreach(run_part(run, "samples"), index, sample)
    {
        if (strcmp(string_in(sample, "context"), context) != 0)
            continue;
        json_array_foreach(json_object_get(sample, "followers"), place,
                           follower) if (json_equal(follower, word)) return false;
        return true;
    }
    return false;
}

void table_of_suggestions(FILE *page, const struct runs *runs, const struct run *run)
{
    if (!open_table(page, runs, run, "Sample suggestions", "samples"))
        return;
    html(page, "<tr><th>after<th>next words, best first<th>seen\n");
    size_t index, place;
    const json_t *sample, *word;
    json_array_foreach(run_part(run, "samples"), index, sample)
    {
        const char *context = string_in(sample, "context");
        html(page, "<tr><td><bdi>%s</bdi><td>", context);
        json_array_foreach(json_object_get(sample, "followers"), place, word)
            html(page, "<bdi class=\"%s\">%s</bdi> ",
                 leaves_out(runs->items, context, word) ? "word new" : "word", string_of(word));
        html(page, "<td>%s\n", as_count(figure_in(sample, "support")).text);
    }
    close_table(page);
}

void table_of_inputs(FILE *page, const struct runs *runs, const struct run *run)
{
    if (!open_table(page, runs, run, "Inputs", "inputs"))
        return;
    double files_left = figure_in(run->report, "input_files");
    double bytes_left = figure_in(run->report, "input_bytes");
    size_t index;
    const json_t *input;
    json_array_foreach(run_part(run, "inputs"), index, input)
    {
        if (index == MAX_SHOWN_INPUTS)
            break;
        html(page, "<tr><td><bdi>%s</bdi><td>%s\n", string_in(input, "name"),
             as_size(figure_in(input, "bytes")).text);
        files_left--;
        bytes_left -= figure_in(input, "bytes");
    }
    if (files_left > 0)
        html(page, "<tr><td>and %s more<td>%s\n", as_count(files_left).text,
             as_size(fmax(bytes_left, 0)).text);
    close_table(page);
}

void table_of_hosts(FILE *page, const struct runs *runs, const struct run *run)
{
    if (!open_table(page, runs, run, "Hosts", "hosts"))
        return;
    html(page, "<tr><th>host<th>sent<th>received\n");
    size_t index;
    const json_t *host;
    json_array_foreach(run_part(run, "hosts"), index, host)
        html(page, "<tr><td><bdi>%s</bdi> <small>%s</small><td>%s<td>%s\n", string_in(host, "name"),
             json_is_true(json_object_get(host, "lost")) ? "lost" : "",
             as_size(figure_in(host, "sent_bytes")).text,
             as_size(figure_in(host, "received_bytes")).text);
    close_table(page);
}
