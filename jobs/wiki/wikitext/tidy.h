/* The cleaner's last step: evens out white space, and mends the punctuation around each gap that a
 * removal left. "Brennock (GAP; founded 1950)" becomes "Brennock (founded 1950)". Punctuation
 * that is not next to a gap stays as its author wrote it. */
#ifndef JOBS_WIKI_WIKITEXT_TIDY_H
#define JOBS_WIKI_WIKITEXT_TIDY_H

#include "jobs/wiki/wikitext/holes.h"

/* Appends the paragraph as one line, unless nothing is left of it. A NUL follows the paragraph.
 * Adds the holes that have some of the line on both sides. */
void tidy_paragraph(struct text paragraph, struct buffer *output, struct holes *holes);

#endif
