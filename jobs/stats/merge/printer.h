/* Writes the result, one name after another, in one of the formats of docs/stats.md. */
#ifndef JOBS_STATS_MERGE_PRINTER_H
#define JOBS_STATS_MERGE_PRINTER_H

#include "common/text_writer.h"
#include "jobs/stats/merge/lookalikes.h"
#include "jobs/stats/part.h"

struct printer {
    struct text_writer writer;
    const struct print_format *format;
    unsigned places;
    uint64_t names, rows;
    uint64_t invalid_names; /* not UTF-8 */
    uint64_t decomposed_names;
    bool has_total_row;
    struct lookalikes lookalikes;
    uint64_t comment_names; /* that start as a comment does */
};

/* Exits with a usage error unless the format is 1brc, json or csv. */
struct printer printer_create(const char *path, const char *format_name, unsigned places);
/* Takes a `struct printer`, as a record_sink. */
void printer_add(void *context, const struct record *record);
void printer_commit(struct printer *printer);

#endif
