/* Joins what the count tasks found in their slices into one warning of each kind. */
#ifndef REDUCER_MERGE_INPUT_WARNINGS_H
#define REDUCER_MERGE_INPUT_WARNINGS_H

#include "lib/base/bytes.h"

/* `findings` holds each chunk's array of them, in the input's order. */
void input_warnings_report(const struct text *findings, size_t chunk_count, uint64_t words);

#endif
