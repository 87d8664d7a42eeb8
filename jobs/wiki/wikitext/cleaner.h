/* Wikitext to prose, one paragraph or list item a line. A page passes through three steps, each
 * linear in its length and free of recursion: preprocess.h, prose.h and tidy.h. */
#ifndef JOBS_WIKI_WIKITEXT_CLEANER_H
#define JOBS_WIKI_WIKITEXT_CLEANER_H

#include "jobs/wiki/wikitext/namespaces.h"
#include "jobs/wiki/wikitext/preprocess.h"
#include "jobs/wiki/wikitext/template_rules.h"

/* Zeroed, it knows no template. It keeps its memory from page to page. */
struct cleaner {
    struct template_rules rules;
    struct holes holes; /* of the last page */
    struct preprocessor preprocessor;
    struct buffer paragraph;
};

/* Takes the rules of a language, such as "fr". The user's may be empty, and must outlive it. */
void cleaner_set_language(struct cleaner *cleaner, struct text language, struct text users_rules);
/* Appends the page's lines to `output`. A NUL must follow the page. */
void cleaner_clean(struct cleaner *cleaner, const struct namespaces *namespaces, struct text title,
                   struct text page, struct buffer *output);
/* Whether the page starts with "#REDIRECT [[", in any letter case or translated. */
bool cleaner_is_redirect(struct text page);
void cleaner_free(struct cleaner *cleaner);

#endif
