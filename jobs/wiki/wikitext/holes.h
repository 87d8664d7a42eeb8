/* A hole is a place where the page shows words that the cleaner cannot give: those of an unknown
 * template, or a formula. The prose does not show it, so its place is kept beside the prose. */
#ifndef JOBS_WIKI_WIKITEXT_HOLES_H
#define JOBS_WIKI_WIKITEXT_HOLES_H

#include "common/buffer.h"

struct hole {
    size_t offset; /* in the prose */
    size_t name;   /* offset in `names` of the unknown template's name, which may be empty */
};

/* Those of one page. Zeroed, it is ready. */
struct holes {
    struct buffer names; /* each with a NUL after it */
    struct hole *items;
    size_t count, capacity;
};

void holes_clear(struct holes *holes);
/* Appends the marks of a hole to wikitext: MARK_GAP, then the digits of its name's offset. */
void holes_put_marks(struct holes *holes, struct text name, struct buffer *wikitext);
/* Adds the hole whose digits are at `at`, and returns their end. */
const char *holes_add(struct holes *holes, const char *at, size_t offset);
void holes_free(struct holes *holes);

/* Whether a full stop or the like comes right before that place. */
bool holes_follows_stop(const char *start, const char *at);

#endif
