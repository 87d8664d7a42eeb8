/* The tally of every name, within a memory budget: a table that is full writes itself out as a
 * sorted run and starts again. */
#ifndef JOBS_STATS_TALLY_TABLE_H
#define JOBS_STATS_TALLY_TABLE_H

#include "jobs/stats/part.h"

enum {
    TALLY_TABLE_LEAST_BYTES = 256 << 10
};

struct tally_table {
    struct block_writer *runs; /* borrowed */
    size_t budget_bytes;
    char *entries; /* one after another, each with its name */
    size_t entry_bytes, count;
    struct name_link *links; /* an open-addressing index of the entries */
    size_t link_capacity;
};

struct tally_table tally_table_create(struct block_writer *runs, size_t budget_bytes);
void tally_table_add(struct tally_table *table, struct text name, const struct tally *tally);
/* Writes the last run, and frees the table. */
void tally_table_finish(struct tally_table *table);

#endif
