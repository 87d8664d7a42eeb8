/* What a user should hear about inputs that were read without a fault. Findings of many files and
 * slices add up to one warning of each kind. */
#ifndef COMMON_INPUT_FINDINGS_H
#define COMMON_INPUT_FINDINGS_H

#include "lib/base/bytes.h"

/* Of one file or slice. */
struct input_findings {
    struct text name;
    bool starts_file;
    uint64_t line_ends;
    uint64_t skipped_records, first_skipped_line;
    uint64_t invalid_bytes, first_invalid_line;
    struct text doubt; /* a warning, or empty */
};

/* Zeroed, it is of no input. */
struct input_tally {
    uint64_t lines_before; /* the next slice, in its file */
    struct input_count {
        uint64_t count;
        char *first; /* its place, or for doubts its warning */
    } skipped_records, invalid_bytes, doubts;
};

/* A file's slices come in order. */
void input_tally_add(struct input_tally *tally, const struct input_findings *findings);
/* Also frees it. */
void input_tally_warn(struct input_tally *tally, void (*warn)(const char *format, ...));

#endif
