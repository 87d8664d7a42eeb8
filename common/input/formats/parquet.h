/* Parquet, which the duckdb program turns into CSV of the text alone, or into JSON Lines where
 * whole rows are wanted. JSON would not do for both: it reserves ten times a document's size. */
#ifndef COMMON_INPUT_FORMATS_PARQUET_H
#define COMMON_INPUT_FORMATS_PARQUET_H

#include "common/input/reader.h"

#include <sys/types.h>

enum {
    PARQUET_MEMORY_BYTES = 192 << 20 /* enough for usual row groups */
};

struct parquet {
    pid_t child;
    int rows;     /* the pipe to read */
    int messages; /* duckdb's stderr */
    char *key;    /* of the text in a whole row, or NULL */
    const char *name;
    uint64_t memory_bytes;
};

/* `file` is a regular file, which it closes. */
struct parquet parquet_start(int file, const char *name, const struct input_settings *settings);
/* Once the rows have ended: fails unless they were all there. */
void parquet_check_end(struct parquet *parquet);
void parquet_free(struct parquet *parquet);

#endif
