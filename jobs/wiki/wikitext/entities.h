/* HTML character references: &eacute; &#233; &#xE9; */
#ifndef JOBS_WIKI_WIKITEXT_ENTITIES_H
#define JOBS_WIKI_WIKITEXT_ENTITIES_H

#include "common/buffer.h"

/* `at` is a `&`. Appends the character that is named there, or else the `&`, and returns the end
 * of what it read. A control character becomes a space. */
const char *entity_decode(const char *at, struct buffer *output);

#endif
