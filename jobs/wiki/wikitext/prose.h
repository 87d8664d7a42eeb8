/* The cleaner's second step: reads preprocessed wikitext line by line, drops what is not prose and
 * the markup within what is, and has each paragraph tidied. */
#ifndef JOBS_WIKI_WIKITEXT_PROSE_H
#define JOBS_WIKI_WIKITEXT_PROSE_H

#include "jobs/wiki/wikitext/holes.h"
#include "jobs/wiki/wikitext/namespaces.h"

/* Appends whole lines to `output`. A NUL follows the page; `paragraph` is working space. */
void prose_extract(struct text page, const struct namespaces *namespaces, struct buffer *paragraph,
                   struct buffer *output, struct holes *holes);

#endif
