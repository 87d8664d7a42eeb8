#include "runner/page/gnuplot.h"

#include "common/child.h"
#include "common/files.h"
#include "runner/page/html.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

FILE *gnuplot_begin(size_t height)
{
    FILE *script = fdopen(memory_file_create(), "w");
    if (!script)
        fail_errno("cannot make a script for gnuplot");
    /* Lines are a translucent grey, which suits a light page and a dark one. */
    fprintf(script,
            "set terminal svg size %d,%zu dynamic noenhanced font 'sans-serif,13'\n"
            "unset key\n"
            "set border 0 linecolor rgb '#60888888'\n"
            "set style line 1 linecolor rgb '#c8888888' dashtype solid\n"
            "set tics nomirror scale 0\n",
            CHART_WIDTH, height);
    return script;
}

void gnuplot_put_label(FILE *script, const char *label)
{
    fputc('"', script);
    for (; *label; label++)
        fputc(isalnum((unsigned char)*label) || strchr(" .,/-_()", *label) ? *label : '?', script);
    fputc('"', script);
}

/* Ticks are 1, 2 or 5 times a power of ten apart, and at most seven. */
static void put_axis(FILE *script, char axis, double end, const char *unit, const char *per)
{
    double power = pow(10, floor(log10(end / 6)));
    double step = power * (end <= 12 * power ? 2 : end <= 30 * power ? 5 : 10);
    fprintf(script, "set %crange [0:%g]\nset %ctics %g format '%%g %s%s'\n", axis, end, axis, step,
            unit, per);
}

double gnuplot_put_time_axis(FILE *script, double end_seconds)
{
    static const char *const units[] = {"s", "min", "h"};
    int unit = (end_seconds > 3 * 60) + (end_seconds > 3 * 3600);
    fputs("set border 1\n", script);
    put_axis(script, 'x', fmax(end_seconds, 0.001) / pow(60, unit), units[unit], "");
    return pow(60, unit);
}

double gnuplot_put_size_axis(FILE *script, double top_bytes, const char *per)
{
    static const char *const units[] = {"KB", "MB", "GB"};
    int unit = (top_bytes > 0x1p20) + (top_bytes > 0x1p30);
    put_axis(script, 'y', fmax(top_bytes, 1024) / pow(1024, unit + 1), units[unit], per);
    return pow(1024, unit + 1);
}

void gnuplot_draw(FILE *script, FILE *page, const char *description)
{
    static const char *const command[] = {"gnuplot", "--default-settings", NULL};
    if (fflush(script) != 0 || lseek(fileno(script), 0, SEEK_SET) < 0)
        fail_errno("cannot write a script for gnuplot");
    int output = memory_file_create();
    int status = child_wait(child_start(command, fileno(script), output, -1));
    fclose(script);
    size_t length;
    char *document = memory_file_take(output, &length);
    const char *svg = strstr(document, "<svg");
    if (status != 0 || !svg || !strstr(svg, "</svg>"))
        fail("gnuplot drew no chart; report needs version 5 or later (the package gnuplot-nox)");
    html(page, "<div class=\"chart\" role=\"img\" aria-label=\"%s\">", description);
    fputs(svg, page);
    html(page, "</div>\n");
    free(document);
}
