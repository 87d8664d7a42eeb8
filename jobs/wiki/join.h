/* Joins the text of all pieces, in order, into one file. Of a dump with a fault, only the pages
 * before the first fault count, so the result does not depend on where the dump was cut. */
#ifndef WIKI_JOIN_H
#define WIKI_JOIN_H

#include "common/options.h"

/* A fault ends the program, or with `allow_partial` becomes a warning. */
void wiki_join(struct string_list piece_paths, bool allow_partial, const char *output_path);

#endif
