/* All that the library asks of Unicode's tables. unicode.c answers with utf8proc; a host that has
 * tables of its own, as JavaScript does, can link these four functions instead. */
#ifndef LIB_TEXT_UNICODE_H
#define LIB_TEXT_UNICODE_H

#include "lib/base/bytes.h"

#define UNICODE_CATEGORY(major, minor) ((major) << 8 | (minor))

/* The general category's two letters: UNICODE_CATEGORY('L', 'u') for a capital. */
int spillgram_unicode_category(int32_t code);
/* The simple case mappings, which give one character for one. */
int32_t spillgram_unicode_lower(int32_t code);
int32_t spillgram_unicode_upper(int32_t code);
/* Stores the NFC of valid UTF-8, or its NFKC, and returns the number of characters. It may return
 * 0 instead if the decomposed text has more than `capacity`. */
size_t spillgram_unicode_normalize(const char *bytes, size_t length, bool compatibility,
                                   int32_t *codes, size_t capacity);

#endif
