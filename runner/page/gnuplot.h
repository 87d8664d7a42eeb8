/* Has gnuplot draw a chart into the page, as inline SVG. No word or file name of the user's enters
 * a script: legends are HTML. */
#ifndef RUNNER_PAGE_GNUPLOT_H
#define RUNNER_PAGE_GNUPLOT_H

#include <stdio.h>

/* Narrow, so that the lettering can still be read when a phone scales the chart down. */
enum {
    CHART_WIDTH = 440
};

/* Returns a script to add commands to, which has the terminal and the common style set. */
FILE *gnuplot_begin(size_t height);
/* Writes a quoted string. Whatever could mean something to gnuplot becomes '?'. */
void gnuplot_put_label(FILE *script, const char *label);
/* Sets an x axis of time. Returns the seconds in the unit that it is drawn in. */
double gnuplot_put_time_axis(FILE *script, double end_seconds);
/* Sets a y axis of bytes, or of bytes `per` something. Returns the bytes in its unit. */
double gnuplot_put_size_axis(FILE *script, double top_bytes, const char *per);
/* Runs and closes the script. */
void gnuplot_draw(FILE *script, FILE *page, const char *description);

#endif
