/* Adds up the rows of slices: in batches where it can, and by the general parser elsewhere. */
#ifndef JOBS_STATS_SLICE_READER_H
#define JOBS_STATS_SLICE_READER_H

#include "common/mapped_file.h"
#include "common/slice.h"
#include "jobs/stats/batch.h"
#include "jobs/stats/line_cutter.h"

struct slice_reader {
    batch_reader *read_batch; /* NULL leaves every row to the general parser */
    line_cutter *cut_line;
    bool skip_bad;
    struct tally_table names;
    struct label_cache cache;
    uint64_t general_lines;           /* that the fast path did not take */
    uint64_t done_bytes, total_bytes; /* for the progress bar; the caller sets the total */
    /* Of the slice in hand. */
    const char *file_start;
    struct dialect dialect;
    struct receipt receipt;
    struct batch batch;
    struct row row;
};

/* Sorted runs go to `runs`, which is borrowed. */
struct slice_reader *slice_reader_create(batch_reader *read_batch, line_cutter *cut_line,
                                         bool skip_bad, struct block_writer *runs,
                                         size_t budget_bytes);
/* `file` is the whole file that the slice is of. The caller frees the receipt. */
struct receipt slice_reader_read(struct slice_reader *reader, const struct mapped_file *file,
                                 const struct dialect *dialect, const struct slice *slice);
/* Without `skip_bad`, the reader stops soon after the first bad row. */
bool slice_reader_has_stopped(const struct slice_reader *reader);
/* Writes the last run, and frees the reader. */
void slice_reader_finish(struct slice_reader *reader);

#endif
