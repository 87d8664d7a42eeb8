/* Turns one piece of a dump into prose. A fault in the dump does not fail this step: the text of
 * the pages before it is kept, and the fault is recorded for join.h to judge. */
#ifndef WIKI_EXTRACT_H
#define WIKI_EXTRACT_H

#include "jobs/wiki/piece_input.h"

void wiki_extract(const struct piece_input *input, const char *prologue_path,
                  const char *output_path);

#endif
