/* The markup of wikis that convert between scripts: -{kept as it is}-, -{zh-cn:one;zh-tw:other}-
 * and -{H|a rule that shows nothing}-. */
#ifndef JOBS_WIKI_WIKITEXT_VARIANTS_H
#define JOBS_WIKI_WIKITEXT_VARIANTS_H

#include "lib/base/bytes.h"

/* Whether a tag such as "sr" or "zh-Hant" is of a language whose wikis convert. */
bool variants_exist_in(struct text language);
/* The part of what stands between the braces that a reader sees; of several, the first. A NUL
 * follows `inside`. */
struct text variants_shown(struct text inside);

#endif
