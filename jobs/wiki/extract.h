/* Turns one piece of a dump into prose. A fault in the dump does not fail this step: the text of
 * the pages before it is kept, and the fault is recorded for join.h to judge. */
#ifndef JOBS_WIKI_EXTRACT_H
#define JOBS_WIKI_EXTRACT_H

#include "jobs/wiki/piece_input.h"

/* `rules_path` may be NULL. `locale` is the language of a dump that calls itself English, as every
 * wiki does until it is set otherwise. Writes piece_text.h's file and page_list.h's. */
void wiki_extract(const struct piece_input *input, const char *prologue_path,
                  const char *rules_path, const char *locale, const char *output_path);

#endif
