#include "common/input/bzip2/row_walk.h"

/* Writes the row's byte, and returns the row of the byte before it. */
ALWAYS_INLINE uint32_t step(const struct last_column *column, uint32_t row, char *byte)
{
    uint32_t entry = column->rows[row];
    *byte = (char)entry;
    return column->first_rows[entry & 0xff] + (entry >> 8);
}

/* Stops when a lane finds no leg left to start, so the other lanes' last legs stay unwalked. */
static void walk_legs(struct row_walk *walk, const struct last_column *column, uint32_t leg_count)
{
    uint32_t rows[WALK_LANES], legs[WALK_LANES], ends[WALK_LANES], next_leg = WALK_LANES;
    for (uint32_t lane = 0; lane < WALK_LANES; lane++) {
        legs[lane] = lane;
        rows[lane] = lane * WALK_SPACING;
        ends[lane] = (lane + 1) * WALK_LANE_BYTES;
    }
    for (size_t offset = WALK_LANE_BYTES - 1;; offset--) {
#pragma GCC unroll 16
        for (size_t lane = 0; lane < WALK_LANES; lane++) {
            size_t at = lane * WALK_LANE_BYTES + offset;
            uint32_t row = step(column, rows[lane], walk->lane_bytes + at);
            if (UNLIKELY(row % WALK_SPACING == 0)) {
                walk->legs[legs[lane]] = (struct leg){(uint32_t)at, ends[lane] - (uint32_t)at, row};
                if (next_leg == leg_count)
                    return;
                ends[lane] = (uint32_t)at;
                legs[lane] = next_leg;
                row = next_leg++ * WALK_SPACING;
            }
            __builtin_prefetch(&column->rows[row]);
            rows[lane] = row;
        }
    }
}

void row_walk_invert(struct row_walk *walk, const struct last_column *column, uint32_t text_row,
                     char *text)
{
    uint32_t leg_count = (column->row_count + WALK_SPACING - 1) / WALK_SPACING;
    memset(walk->legs, 0, leg_count * sizeof *walk->legs);
    if (leg_count >= WALK_LANES)
        walk_legs(walk, column, leg_count);
    for (uint32_t row = text_row, left = column->row_count; left > 0;) {
        const struct leg *leg = &walk->legs[row / WALK_SPACING];
        if (row % WALK_SPACING == 0 && leg->length > 0 && leg->length <= left) {
            left -= leg->length;
            memcpy(text + left, walk->lane_bytes + leg->start, leg->length);
            row = leg->next_row;
        } else {
            row = step(column, row, text + --left);
        }
    }
}
