/* Finds the fields of a window of text, 64 bytes at a time. A field is a run of bytes other than
 * space, tab, CR and LF, which part words under every tokenizer, or else one CR or LF. */
#ifndef MAPPER_TEXT_FIELDS_H
#define MAPPER_TEXT_FIELDS_H

#include "common/bytes.h"
#include "common/cpu.h"

enum {
    WINDOW_BYTES = 1024,
    FIELDS_SLACK = 64, /* entries may be written past the last field */
};

struct fields {
    size_t count;
    uint16_t starts[WINDOW_BYTES + FIELDS_SLACK], ends[WINDOW_BYTES + FIELDS_SLACK];
};

/* The last field may be cut by the window's end. Reads up to 64 bytes past the window. */
typedef void fields_finder(struct text window, struct fields *fields);

fields_finder *fields_finder_for(enum cpu_level level);

#endif
