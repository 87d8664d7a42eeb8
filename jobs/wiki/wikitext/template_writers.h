/* The @functions of the rules, for templates that a pattern cannot describe. */
#ifndef JOBS_WIKI_WIKITEXT_TEMPLATE_WRITERS_H
#define JOBS_WIKI_WIKITEXT_TEMPLATE_WRITERS_H

#include "jobs/wiki/wikitext/templates.h"

/* It gets the rule's pattern, to use as it likes. */
typedef void template_writer(const struct template_call *call, struct text pattern,
                             struct buffer *words);

/* For a name such as "@measure", or NULL. */
template_writer *template_writer_named(struct text name);

#endif
