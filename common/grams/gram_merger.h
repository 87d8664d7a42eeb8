/* Merges sorted runs of grams into one stream, adding up the counts of equal keys.
 *
 * It works one pivot at a time, with a loser tree over only the runs that hold that pivot, so the
 * rare words' many small groups get shallow trees. At most MERGE_FAN_IN runs are read at once;
 * more are first merged into scratch files. Memory: about MERGE_MEMORY_BYTES. */
#ifndef COMMON_GRAMS_GRAM_MERGER_H
#define COMMON_GRAMS_GRAM_MERGER_H

#include "common/grams/gram_stream.h"

enum {
    MERGE_FAN_IN = 64,
    MERGE_MEMORY_BYTES = 3 << 20,
};

struct gram_run {
    struct block_section section;
    /* For a run with word ids of its own, numbered 1 to `word_count`: the merged id of each. It
     * must keep their order. NULL for a run that has the merged ids already. */
    const word_id *word_map;
    word_id word_count;
};

/* Grams of one pivot, valid until the next read. */
struct gram_batch {
    const struct gram *grams;
    size_t count;            /* 0 at the end */
    const uint8_t *payloads; /* what `payload_offset` counts from */
};

struct gram_merger;

/* Scratch files are named after `scratch_prefix`, and are gone once the merger is closed. */
struct gram_merger *gram_merger_open(const struct gram_run *runs, size_t run_count,
                                     struct gram_shape shape, const char *scratch_prefix);
/* Merges every section of the files. */
struct gram_merger *gram_merger_open_files(const char *const *paths, size_t path_count,
                                           const struct block_format *format,
                                           struct gram_shape shape, const char *scratch_prefix);
/* Merges one part's sections, of files that have `part_count` for each run. */
struct gram_merger *gram_merger_open_part(const char *const *paths, size_t path_count,
                                          const struct block_format *format,
                                          struct gram_shape shape, const char *scratch_prefix,
                                          size_t part, size_t part_count);
struct gram_batch gram_merger_read(struct gram_merger *merger);
void gram_merger_close(struct gram_merger *merger);

#endif
