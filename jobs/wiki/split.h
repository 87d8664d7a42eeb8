/* Plans the pieces of a dump. Plain XML and bzip2 are cut between two pages, at a cost of one look
 * for each cut. Other compressions can only be read from their start, and stay one piece. So does a
 * dump in UTF-16, and one whose start shows a comment or CDATA, which could hide a page's tags.
 *
 * The plan is text: the line "spillgram-wiki-plan 1", then "OFFSET LENGTH PIECE" for each piece. */
#ifndef JOBS_WIKI_SPLIT_H
#define JOBS_WIKI_SPLIT_H

#include "jobs/wiki/piece.h"

/* With `piece_bytes` 0, the size is chosen from the dump's. */
void wiki_split(struct slice dump, enum compression compression, uint64_t piece_bytes,
                uint64_t memory_bytes, const char *plan_path, const char *prologue_path);

#endif
