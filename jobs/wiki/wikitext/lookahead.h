/* Finds where a piece of markup ends. Closed markup may span blank lines; unclosed markup ends at
 * the next one.
 *
 * Telling the two apart can take a search to the end of the page. To stay linear, the searches
 * that fail share an allowance of a few times the page's length. Once that is spent, no search
 * goes past the next blank line. */
#ifndef JOBS_WIKI_WIKITEXT_LOOKAHEAD_H
#define JOBS_WIKI_WIKITEXT_LOOKAHEAD_H

#include "lib/base/bytes.h"

struct lookahead {
    const char *end;        /* of the page */
    const char *blank_line; /* the one found last */
    int64_t allowance_bytes;
};

struct delimiter {
    const char *start, *end;
    bool opens;
};

/* A kind of markup. `find` gives its first delimiter that starts in [from, limit). */
struct pairing {
    bool (*find)(void *context, const char *from, const char *limit, struct delimiter *found);
    void *context;
    bool nests;
};

struct lookahead lookahead_start(struct text page);
/* Returns the newline before the next blank line, or the page's end. Calls must not go backward. */
const char *lookahead_blank_line(struct lookahead *lookahead, const char *from);
/* `from` is just after an opener. Returns its closer: for unclosed markup, an empty one. */
struct delimiter lookahead_closer(struct lookahead *lookahead, const char *from,
                                  struct pairing pairing);

#endif
