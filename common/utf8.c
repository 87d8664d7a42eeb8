#include "common/utf8.h"

#include "common/slice.h"

#include <utf8proc.h>

enum {
    QUOTED_BYTES = 40,
};

int32_t utf8_next_beyond_ascii(const char **at, const char *end)
{
    int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*at, end - *at, &code);
    *at += length > 0 ? length : 1;
    return length > 0 ? code : UTF8_INVALID;
}

/* A character that starts before `until` may reach on to `end`. */
static size_t count_invalid(const char *at, const char *until, const char *end)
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

size_t utf8_count_invalid(struct text text)
{
    return count_invalid(text.bytes, text.bytes + text.length, text.bytes + text.length);
}

static bool starts_with(struct text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

struct text utf8_without_bom(struct text text)
{
    return starts_with(text, "\xef\xbb\xbf") ? (struct text){text.bytes + 3, text.length - 3}
                                             : text;
}

struct text utf8_quotable_start(struct text text)
{
    const char *at = text.bytes, *end = at + text.length;
    while (at < end && at - text.bytes < QUOTED_BYTES && ((uint8_t)*at >= ' ' || *at == '\t'))
        utf8_next(&at, end);
    return (struct text){text.bytes, (size_t)(at - text.bytes)};
}

const char *utf8_objection(struct text file_start)
{
    if (starts_with(file_start, "\xff\xfe") || starts_with(file_start, "\xfe\xff"))
        return "it starts with a UTF-16 byte order mark";
    const char *bytes = file_start.bytes;
    size_t judged = min_u64(file_start.length, FILE_HEAD_BYTES), nuls = 0;
    if (memchr(bytes, 0, judged))
        for (size_t i = 0; i < judged; i++)
            nuls += bytes[i] == 0;
    size_t invalid = count_invalid(bytes, bytes + judged, bytes + file_start.length);
    if ((nuls + invalid) * 10 <= judged)
        return NULL;
    return nuls > invalid ? "over a tenth of its start is NUL bytes, as in UTF-16 or a binary file"
                          : "over a tenth of its start is invalid bytes";
}
