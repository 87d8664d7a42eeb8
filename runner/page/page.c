#include "runner/page/page.h"

#include "common/model/order_names.h"
#include "lib/base/bytes.h"
#include "runner/page/bar_chart.h"
#include "runner/page/comparison_tables.h"
#include "runner/page/headline.h"
#include "runner/page/html.h"
#include "runner/page/run_tables.h"
#include "runner/page/style.h"
#include "runner/page/time_chart.h"
#include "runner/page/timeline.h"
#include "runner/page/verdict.h"
#include "runner/page/zipf_chart.h"

static void write_head(FILE *page, const struct runs *runs)
{
    html(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" "
               "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>");
    for (size_t i = 0; i < runs->count; i++)
        html(page, "%s%s", i ? ", " : "", run_name(&runs->items[i]));
    html(page, " – spillgram report</title>\n<style>\n");
    fputs(page_style, page);
    html(page, "</style>\n</head>\n");
}

static void write_title(FILE *page, const struct runs *runs)
{
    html(page, "<header><p class=\"note\">spillgram report</p>\n<h1>");
    for (size_t i = 0; i < runs->count; i++)
        html(page, "%s<bdi>%s</bdi>", i ? " → " : "", run_name(&runs->items[i]));
    html(page, "</h1>\n");
    for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
        html(page, "<p class=\"note\">");
        if (runs->count > 1)
            html_run_label(page, run);
        html(page, "%s job · %s · version %s</p>\n", string_in(run->report, "job"),
             as_date(figure_in(run->report, "started")).text, string_in(run->report, "spillgram"));
    }
    html(page, "</header>\n");
}

static void write_each(FILE *page, const struct runs *runs, run_table *write_table)
{
    for (size_t i = 0; i < runs->count; i++)
        write_table(page, runs, &runs->items[i]);
}

static void write_messages(FILE *page, const struct runs *runs, const struct run *run)
{
    const json_t *warnings = run_part(run, "warnings"), *message;
    size_t index;
    html_open_card(page, runs, run, "Input warnings");
    json_array_foreach(warnings, index, message)
        html(page, "<p class=\"warning\">%s</p>\n", string_of(message));
    if (json_array_size(warnings) == 0)
        html(page, "<p class=\"note\">None.</p>\n");
    json_array_foreach(run_part(run, "notes"), index, message)
        html(page, "<p class=\"note\">%s</p>\n", string_of(message));
    html(page, "</div>\n");
}

static void write_performance(FILE *page, const struct runs *runs)
{
    json_t *stages = runs_names_in(runs, "stages");
    html(page, "<h2>Time and memory</h2>\n<div class=\"grid\">\n");
    bar_chart_write(page, runs,
                    &(struct bar_chart){"Time by stage", stages, "stages", "seconds", as_time});
    bar_chart_write(page, runs,
                    &(struct bar_chart){"Peak memory by stage", stages, "stages",
                                        "peak_memory_bytes", as_size});
    time_chart_write_throughput(page, runs);
    time_chart_write_memory(page, runs);
    html(page, "</div>\n");
    for (size_t i = 0; i < runs->count; i++) {
        html(page, "<div class=\"grid\">\n");
        timeline_write(page, runs, &runs->items[i]);
        table_of_stages(page, runs, &runs->items[i]);
        html(page, "</div>\n");
    }
    json_decref(stages);
}

static void write_model(FILE *page, const struct runs *runs)
{
    json_t *totals = runs_names_in(runs, "totals"), *orders = json_object();
    for (unsigned order = 1; order <= MAX_ORDER; order++)
        if (json_object_get(totals, order_name(order)))
            json_object_set_new(orders, order_name(order), json_null());
    if (json_object_size(orders) > 0) {
        html(page, "<h2>The model</h2>\n<div class=\"grid\">\n");
        bar_chart_write(
            page, runs,
            &(struct bar_chart){"Distinct n-grams", orders, "totals", .format = as_count});
        zipf_chart_write(page, runs);
        html(page, "</div>\n<div class=\"grid\">\n");
        write_each(page, runs, table_of_suggestions);
        html(page, "</div>\n");
    }
    json_decref(orders);
    json_decref(totals);
}

static void write_details(FILE *page, const struct runs *runs)
{
    html(page, "<h2>Details</h2>\n<div class=\"grid\">\n");
    table_of_totals(page, runs);
    table_of_settings(page, runs);
    write_each(page, runs, table_of_inputs);
    table_of_outputs(page, runs);
    write_each(page, runs, table_of_hosts);
    html(page, "</div>\n");
}

void page_write(FILE *page, const struct runs *runs)
{
    write_head(page, runs);
    html(page, "<body>\n");
    write_title(page, runs);
    verdicts_write(page, runs);
    headline_write(page, runs);
    html(page, "<div class=\"grid\">\n");
    write_each(page, runs, write_messages);
    html(page, "</div>\n");
    write_performance(page, runs);
    write_model(page, runs);
    write_details(page, runs);
    html(page, "</body>\n</html>\n");
}
