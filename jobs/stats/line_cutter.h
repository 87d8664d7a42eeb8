/* The fast path of wide tables and of unusual values: finds a line's end and its two fields that
 * count, 64 bytes at a step. */
#ifndef JOBS_STATS_LINE_CUTTER_H
#define JOBS_STATS_LINE_CUTTER_H

#include "common/cpu.h"
#include "jobs/stats/row.h"

struct cut_line {
    struct text line, name, value;
    const char *next;
};

/* False leaves the line to the general parser: it lies near `end`, or has a BOM, padded or stray
 * quotes, or another number of fields than the table. */
typedef bool line_cutter(const char *start, const char *end, const struct row_format *format,
                         struct cut_line *cut);

/* NULL where the CPU has no vector path. */
line_cutter *line_cutter_for(enum cpu_level level);

#endif
