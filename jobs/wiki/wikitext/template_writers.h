/* The functions of the rules in template_table.c, for templates that a pattern cannot describe. */
#ifndef WIKI_TEMPLATE_WRITERS_H
#define WIKI_TEMPLATE_WRITERS_H

#include "jobs/wiki/wikitext/templates.h"

typedef void template_writer(const struct template_call *call, const char *pattern,
                             struct buffer *words);

/* A measure or a range in the unit that it was given in: "300 to 450 m", "5 ft 6 in". */
template_writer template_write_measure;
/* The pattern, then a date from year, month and day: "5 March 2016". */
template_writer template_write_date;
template_writer template_write_as_of;
/* All numbered arguments, with the pattern between them. */
template_writer template_write_joined;
/* The pattern, as a paragraph of its own. */
template_writer template_write_paragraph;
/* The pattern as it stands, to be read as markup. */
template_writer template_write_markup;

#endif
