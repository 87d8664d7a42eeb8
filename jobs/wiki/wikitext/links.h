/* Square brackets: [[internal|links]], [https://external links] and plain ones. Only a link's
 * start is consumed at once. Its label is then read like any text, up to the closing brackets. */
#ifndef JOBS_WIKI_WIKITEXT_LINKS_H
#define JOBS_WIKI_WIKITEXT_LINKS_H

#include "common/buffer.h"
#include "jobs/wiki/wikitext/lookahead.h"
#include "jobs/wiki/wikitext/namespaces.h"

/* What is open in the paragraph. */
struct open_links {
    size_t internal, plain_brackets;
    bool external;
};

/* `at` is a `[`, or a `]`. Both append what a reader sees, and return where to read on. */
const char *links_open(struct open_links *open, const struct namespaces *namespaces,
                       struct lookahead *lookahead, const char *at, struct buffer *output);
const char *links_close(struct open_links *open, const char *at, struct buffer *output);

#endif
