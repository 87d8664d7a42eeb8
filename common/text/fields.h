/* Cuts a window of text into fields, 64 bytes at a time. A field is a run of other bytes with the
 * separators after it. Separators are space, tab, CR and LF, which part words under every
 * tokenizer. */
#ifndef COMMON_TEXT_FIELDS_H
#define COMMON_TEXT_FIELDS_H

#include "common/cpu.h"
#include "lib/base/bytes.h"

enum {
    WINDOW_BYTES = 1024,
    WINDOW_MAX_FIELDS = WINDOW_BYTES / 2,
    FIELDS_SLACK = 16, /* entries may be written past the last field */
};

/* Stores where each field starts, and returns how many do. Reads up to 64 bytes past the window. */
typedef size_t fields_finder(struct text window, uint16_t starts[WINDOW_MAX_FIELDS + FIELDS_SLACK]);

fields_finder *fields_finder_for(enum cpu_level level);

#endif
