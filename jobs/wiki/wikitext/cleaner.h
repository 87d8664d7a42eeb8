/* Wikitext to prose, one paragraph or list item a line. A page passes through three steps, each
 * linear in its length and free of recursion: preprocess.h, prose.h and tidy.h. */
#ifndef WIKI_CLEANER_H
#define WIKI_CLEANER_H

#include "jobs/wiki/wikitext/namespaces.h"
#include "jobs/wiki/wikitext/preprocess.h"

/* Zeroed, it is ready. It keeps its memory from page to page. */
struct cleaner {
    struct preprocessor preprocessor;
    struct buffer paragraph;
};

/* Appends the page's lines to `output`. A NUL must follow the page. */
void cleaner_clean(struct cleaner *cleaner, const struct namespaces *namespaces, struct text page,
                   struct buffer *output);
/* Whether the page starts with "#REDIRECT [[", in any letter case or translated. */
bool cleaner_is_redirect(struct text page);
void cleaner_free(struct cleaner *cleaner);

#endif
