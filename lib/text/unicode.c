#include "lib/text/unicode.h"

#include <utf8proc.h>

int spillgram_unicode_category(int32_t code)
{
    const char *letters = utf8proc_category_string(code);
    return UNICODE_CATEGORY(letters[0], letters[1]);
}

int32_t spillgram_unicode_lower(int32_t code)
{
    return utf8proc_tolower(code);
}

int32_t spillgram_unicode_upper(int32_t code)
{
    return utf8proc_toupper(code);
}

size_t spillgram_unicode_normalize(const char *bytes, size_t length, bool compatibility,
                                   int32_t *codes, size_t capacity)
{
    utf8proc_option_t form =
        UTF8PROC_STABLE | UTF8PROC_COMPOSE | (compatibility ? UTF8PROC_COMPAT : 0);
    utf8proc_ssize_t count = utf8proc_decompose((const uint8_t *)bytes, (utf8proc_ssize_t)length,
                                                codes, (utf8proc_ssize_t)capacity, form);
    if (count < 0 || (size_t)count > capacity)
        return 0;
    return (size_t)utf8proc_normalize_utf32(codes, count, form);
}
