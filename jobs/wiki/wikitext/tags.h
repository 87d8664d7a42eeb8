/* The HTML and extension tags that MediaWiki knows. Anything else after a `<` is text. */
#ifndef JOBS_WIKI_WIKITEXT_TAGS_H
#define JOBS_WIKI_WIKITEXT_TAGS_H

#include "jobs/wiki/wikitext/lookahead.h"

enum tag_kind {
    TAG_INLINE = 1, /* formatting: the tag goes and its text stays */
    TAG_BLOCK,      /* the same, and the paragraph ends */
    TAG_POEM,       /* a block in which each line is a paragraph */
    TAG_TABS,       /* a block in which "|-|Label=" starts a paragraph */
    TAG_SPACE,      /* stands for a space */
    TAG_NOWIKI,     /* holds text that is not markup */
    TAG_NOTE,       /* goes with its content, which may hold more of the same */
    TAG_CONTAINER,  /* the same, and the paragraph ends */
    TAG_VERBATIM,   /* goes with its content, in which only its own closing tag counts */
};

struct tag {
    enum tag_kind kind;
    struct text name;
    const char *end;
    bool closes, self_closes;
};

/* `at` is a `<`. Returns whether a tag starts there. */
bool tag_parse(const char *at, const char *end, struct tag *tag);
/* Returns the closing tag of an opening one. */
struct delimiter tag_closer(struct lookahead *lookahead, const struct tag *tag);
/* `at` is a `<!--`. */
const char *tag_comment_end(struct lookahead *lookahead, const char *at);

#endif
