/* A block stores the last column of the sorted rotations of its text (the Burrows-Wheeler
 * transform), coded by move-to-front, by runs of the front byte, and by up to six Huffman codes. */
#ifndef COMMON_INPUT_BZIP2_LAST_COLUMN_H
#define COMMON_INPUT_BZIP2_LAST_COLUMN_H

#include "common/input/bzip2/bit_reader.h"

enum {
    BZIP2_MAX_ROWS = 900000,
    BZIP2_SPARE_ROWS = 512, /* written to before the limit is checked */
};

struct last_column {
    /* A row's byte in the low 8 bits; above them, how many rows before it have the same byte. */
    uint32_t rows[BZIP2_MAX_ROWS + BZIP2_SPARE_ROWS];
    uint32_t row_count;
    uint32_t first_rows[256]; /* of the rotations that start with each byte */
};

/* Reads from the block's map of used bytes to its end. Returns false if that is malformed. */
bool last_column_read(struct last_column *column, struct bit_reader *reader);

#endif
