#include "runner/page/comparison_tables.h"

#include "runner/page/figure.h"
#include "runner/page/html.h"

#include <string.h>

/* `first` is the first run's entry of the same name, or NULL. */
typedef void cell_writer(FILE *page, const char *name, const json_t *entry, const json_t *first);

static void write_figure(FILE *page, figure_format *format, double figure, double first)
{
    html(page, "%s <small>%s</small>", format(figure).text, change_text(first, figure).text);
}

static void write_total(FILE *page, const char *name, const json_t *total, const json_t *first)
{
    write_figure(page, strstr(name, "_bytes") ? as_size : as_count, figure_of(total),
                 figure_of(first));
}

static void write_output(FILE *page, const char *name, const json_t *output, const json_t *first)
{
    (void)name;
    write_figure(page, as_size, figure_in(output, "bytes"), figure_in(first, "bytes"));
}

static void write_setting(FILE *page, const char *name, const json_t *value, const json_t *first)
{
    char number[32] = "";
    const char *text = number;
    struct short_text size = as_size(figure_of(value));
    if (json_is_string(value))
        text = string_of(value);
    else if (json_is_boolean(value))
        text = json_is_true(value) ? "yes" : "no";
    else if (strcmp(name, "memory") == 0 || strcmp(name, "max_size") == 0)
        text = size.text;
    else
        snprintf(number, sizeof number, "%.15g", json_number_value(value));
    html(page, json_equal(value, first) ? "%s" : "<mark>%s</mark>", text);
}

static void write_table(FILE *page, const struct runs *runs, const char *title, const char *list,
                        cell_writer *write_cell)
{
    json_t *names = runs_names_in(runs, list), *unused;
    const char *name;
    if (json_object_size(names) > 0) {
        html(page, "<div class=\"card\"><h3>%s</h3><div class=\"scroll\"><table>\n", title);
        for (size_t i = 0; runs->count > 1 && i < runs->count; i++) {
            html(page, i ? "<th>" : "<tr><td></td><th>");
            html_run_label(page, &runs->items[i]);
        }
        json_object_foreach(names, name, unused)
        {
            html(page, "\n<tr><td><bdi>%s</bdi>", name);
            for (size_t i = 0; i < runs->count; i++) {
                const json_t *entry = run_entry(&runs->items[i], list, name);
                html(page, entry ? "<td>" : "<td>–");
                if (entry)
                    write_cell(page, name, entry, run_entry(runs->items, list, name));
            }
        }
        html(page, "\n</table></div></div>\n");
    }
    json_decref(names);
}

void table_of_settings(FILE *page, const struct runs *runs)
{
    write_table(page, runs, "Settings", "settings", write_setting);
}

void table_of_totals(FILE *page, const struct runs *runs)
{
    write_table(page, runs, "Totals", "totals", write_total);
}

void table_of_outputs(FILE *page, const struct runs *runs)
{
    write_table(page, runs, "Outputs", "outputs", write_output);
}
