/* Inverts the Burrows-Wheeler transform. Each row of the last column gives one byte of the text
 * and the row of the byte before it. Followed one by one, these are cache misses that wait for
 * each other, and most of a usual decoder's time. So the walk is cut into legs at every
 * WALK_SPACING-th row; WALK_LANES legs are walked side by side, and then put in order. */
#ifndef COMMON_INPUT_BZIP2_ROW_WALK_H
#define COMMON_INPUT_BZIP2_ROW_WALK_H

#include "common/input/bzip2/last_column.h"

enum {
    WALK_SPACING = 128,
    WALK_LANES = 16,
    /* No two legs share a row, and the lanes move in step. */
    WALK_LANE_BYTES = BZIP2_MAX_ROWS / WALK_LANES + 1,
};

struct leg {
    uint32_t start, length; /* within the lanes' bytes; no length if it was not walked */
    uint32_t next_row;
};

/* Scratch space. */
struct row_walk {
    struct leg legs[BZIP2_MAX_ROWS / WALK_SPACING + 1];
    char lane_bytes[WALK_LANES * WALK_LANE_BYTES];
};

/* Writes the `row_count` bytes of the rotation in `text_row`. */
void row_walk_invert(struct row_walk *walk, const struct last_column *column, uint32_t text_row,
                     char *text);

#endif
