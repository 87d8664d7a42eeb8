/* The file that a task of the map stage leaves: a block file "STAT", version 2.
 *
 *   every section but the last   a run: records in byte order of their names, each name once
 *   the last section             a receipt for each slice that the task read, in order
 *
 *   record    length, name, count, min, the sum's tail; if count > 1 also max, sum and the sum's
 * wraps receipt   file name, whether it starts the file, lines, its decimal marks, an open quote,
 * bad rows, and if there are any, the line of the first within the slice and what is wrong with it
 *
 * Numbers are varints. An amount is twice its zigzag count of millionths or, where that will not
 * do, 1 and its 16 bytes. */
#ifndef JOBS_STATS_PART_H
#define JOBS_STATS_PART_H

#include "common/block_file.h"
#include "jobs/stats/tally.h"

extern const struct block_format PART_FORMAT;

struct record {
    struct text name;
    struct tally tally;
};

/* No task knows how many lines precede its own, or whether an earlier row is bad. So it hands in
 * what it saw, and the merge, which sees all receipts in order, reports. */
struct receipt {
    char *file_name;
    bool starts_file;
    uint64_t lines;         /* not final if the task stopped at a bad row */
    unsigned mark_evidence; /* see number.h */
    bool has_open_quote;    /* in a wide table, where it cannot be skipped */
    uint64_t bad_rows;
    uint64_t first_bad_line; /* from 1 */
    char *first_bad_cause;
};

void part_put_record(struct block_writer *writer, struct text name, const struct tally *tally);
/* False at the end of the run. The name is valid until the next call. */
bool part_get_record(struct block_reader *reader, struct record *record);

void part_put_receipt(struct block_writer *writer, const struct receipt *receipt);
bool part_get_receipt(struct block_reader *reader, struct receipt *receipt);
void receipt_free(struct receipt *receipt);

#endif
