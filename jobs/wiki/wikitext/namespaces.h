/* What the part of a title or a link before its first colon means. */
#ifndef JOBS_WIKI_WIKITEXT_NAMESPACES_H
#define JOBS_WIKI_WIKITEXT_NAMESPACES_H

#include "jobs/wiki/wikitext/names.h"

enum prefix_kind {
    PREFIX_NONE, /* part of an article's title, as in "Star Trek: Voyager" */
    PREFIX_LANGUAGE,
    PREFIX_SISTER_PROJECT,
    /* The rest are namespaces. */
    PREFIX_FILE,
    PREFIX_MEDIA,
    PREFIX_CATEGORY,
    PREFIX_OTHER_NAMESPACE,
};

/* Zeroed, it knows the names that hold on every wiki. */
struct namespaces {
    struct name_table declared;
};

/* Adds a name from a dump's siteinfo. */
void namespaces_declare(struct namespaces *namespaces, long key, struct text name);
enum prefix_kind namespaces_classify(const struct namespaces *namespaces, struct text prefix);
bool namespaces_is_article(const struct namespaces *namespaces, struct text title);
void namespaces_free(struct namespaces *namespaces);

#endif
