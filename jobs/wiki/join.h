/* Joins the text of all pieces, in order, into one file. Of a dump with a fault, only the pages
 * before the first fault count, so the result does not depend on where the dump was cut.
 * Of a page that comes more than once, only the newest revision counts. */
#ifndef JOBS_WIKI_JOIN_H
#define JOBS_WIKI_JOIN_H

#include "common/options.h"

struct join_options {
    struct string_list piece_paths;
    bool allow_partial; /* a fault is a warning, and does not end the program */
    uint64_t memory_bytes;
    const char *text_path, *holes_path;
};

void wiki_join(const struct join_options *options);

#endif
