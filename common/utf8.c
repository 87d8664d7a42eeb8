#include "common/utf8.h"

#include "common/slice.h"

enum {
    QUOTED_BYTES = 40,
};

struct text utf8_without_bom(struct text text)
{
    return text_starts_with(text, "\xef\xbb\xbf") ? (struct text){text.bytes + 3, text.length - 3}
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
    if (text_starts_with(file_start, "\xff\xfe") || text_starts_with(file_start, "\xfe\xff"))
        return "it starts with a UTF-16 byte order mark";
    const char *bytes = file_start.bytes;
    size_t judged = min_u64(file_start.length, FILE_HEAD_BYTES), nuls = 0;
    if (memchr(bytes, 0, judged))
        for (size_t i = 0; i < judged; i++)
            nuls += bytes[i] == 0;
    size_t invalid = spillgram_utf8_count_invalid(bytes, bytes + judged, bytes + file_start.length);
    if ((nuls + invalid) * 10 <= judged)
        return NULL;
    return nuls > invalid ? "over a tenth of its start is NUL bytes, as in UTF-16 or a binary file"
                          : "over a tenth of its start is invalid bytes";
}
