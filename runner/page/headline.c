#include "runner/page/headline.h"

#include "lib/base/bytes.h"
#include "runner/page/figure.h"
#include "runner/page/html.h"

struct tile {
    const char *title;
    const char *key; /* NULL for the speed */
    figure_format *format;
};

static const struct tile tiles[] = {
    {"Time", "seconds", as_time},
    {"Input", "input_bytes", as_size},
    {"Speed", NULL, as_speed},
    {"Peak memory", "peak_memory_bytes", as_size},
    {"Peak disk", "peak_disk_bytes", as_size},
};

static double figure_for(const struct tile *tile, const struct run *run)
{
    if (tile->key)
        return figure_in(run->report, tile->key);
    return ratio_of(figure_in(run->report, "input_bytes"), run_reused_work(run)
                                                               ? run_stage_seconds(run)
                                                               : figure_in(run->report, "seconds"));
}

void headline_write(FILE *page, const struct runs *runs)
{
    html(page, "<div class=\"tiles\">\n");
    for (const struct tile *tile = tiles; tile < tiles + LENGTH_OF(tiles); tile++) {
        html(page, "<dl class=\"card\"><dt>%s</dt>", tile->title);
        for (const struct run *run = runs->items; run < runs->items + runs->count; run++) {
            double figure = figure_for(tile, run);
            html(page, "<dd>");
            if (runs->count > 1)
                html(page, "<i style=\"background:%s\" title=\"%s\"></i>", run->colour,
                     run_name(run));
            html(page, "%s <small>%s</small></dd>", tile->format(figure).text,
                 change_text(figure_for(tile, runs->items), figure).text);
        }
        html(page, "</dl>\n");
    }
    html(page, "</div>\n");
}
