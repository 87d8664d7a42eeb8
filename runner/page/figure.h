/* Figures as people read them. Sizes and times are spelled as in a job's log. */
#ifndef RUNNER_PAGE_FIGURE_H
#define RUNNER_PAGE_FIGURE_H

#include "common/units.h"

typedef struct short_text figure_format(double figure);

figure_format as_count;   /* 1,234,567 */
figure_format as_size;    /* 1.5 GB */
figure_format as_speed;   /* 85.0 MB/s */
figure_format as_time;    /* 12 ms, 3m07s */
figure_format as_percent; /* of 0.25: 25% */
figure_format as_decimal; /* 1.9 */
figure_format as_date;    /* of seconds since 1970, in UTC */

/* "+12%", "−50%", "×3.0" from a doubling on, and "" for next to no change. */
struct short_text change_text(double before, double after);
/* 0 where there is no quotient. */
double ratio_of(double part, double whole);

#endif
