#include "lib/text/utf8.h"

int32_t spillgram_utf8_next_beyond_ascii(const char **at, const char *end)
{
    static const int32_t least_code[UTF8_MAX_BYTES + 1] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*at)++;
    ptrdiff_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || end - (const char *)bytes < length)
        return UTF8_INVALID;
    int32_t code = bytes[0] & 0x7f >> length;
    for (ptrdiff_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return UTF8_INVALID;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < least_code[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return UTF8_INVALID;
    *at += length - 1;
    return code;
}

size_t spillgram_utf8_count_invalid(const char *at, const char *until, const char *end)
{
    size_t count = 0;
    while (at < until) {
        if (until - at >= 8 && !(load_u64(at) & 0x8080808080808080))
            at += 8;
        else
            count += utf8_next(&at, end) == UTF8_INVALID;
    }
    return count;
}

struct text spillgram_utf8_encode(const int32_t *codes, size_t count, char *bytes)
{
    static const uint8_t leads[UTF8_MAX_BYTES] = {0, 0xc0, 0xe0, 0xf0};
    char *to = bytes;
    for (size_t i = 0; i < count; i++) {
        int32_t code = codes[i];
        int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *to++ = (char)(leads[following] | code >> 6 * following);
        while (following--)
            *to++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    }
    return text_between(bytes, to);
}
