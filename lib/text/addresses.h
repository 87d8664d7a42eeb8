/* Where URLs, e-mail addresses, @names and #tags end. Each function returns the end of the last
 * letter or digit, so that a stop after the address still ends its sentence, or NULL if there is
 * no such address. */
#ifndef LIB_TEXT_ADDRESSES_H
#define LIB_TEXT_ADDRESSES_H

#include "lib/text/runs.h"

/* Whether a run that this character follows can be the start of a URL or an e-mail address. */
static inline bool address_may_go_on_with(int32_t code)
{
    return code == '.' || code == '-' || code == ':' || code == '@' || code == '_' || code == '+' ||
           code == '%';
}

const char *spillgram_address_url_end(struct text_source *source, const char *start,
                                      const struct run *first);
/* On failure, no address starts before `*searched` either. */
const char *spillgram_address_mail_end(struct text_source *source, const struct run *first,
                                       const char **searched);
/* `at` is just after the @ or #. */
const char *spillgram_address_tag_end(struct text_source *source, const char *at);

/* The end of the lower-case ASCII prefix, which may stand in either case, or NULL. */
const char *spillgram_past_prefix(struct text_source *source, const char *at, const char *prefix);

#endif
