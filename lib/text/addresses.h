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

const char *address_url_end(const char *start, const struct run *first, const char *end);
/* On failure, no address starts before `*searched` either. */
const char *address_mail_end(const struct run *first, const char *end, const char **searched);
/* `at` is just after the @ or #. */
const char *address_tag_end(const char *at, const char *end);

#endif
