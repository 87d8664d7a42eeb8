#include "jobs/wiki/character_data.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/scan.h"

enum {
    MARGIN_BYTES = 8,      /* at the end are left alone, so that no step needs to look for it */
    PREFETCH_BYTES = 2048, /* the CPU's own prefetching stops at each page of a mapped file */
};

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

/* The length of a character of two or three bytes that needs no closer look, or else 0. */
static size_t common_character_length(const char *at)
{
    uint8_t first = (uint8_t)at[0], second = (uint8_t)at[1];
    if (first < 0xc2 || first > 0xef || !is_continuation(at[1]))
        return 0;
    if (first < 0xe0)
        return 2;
    bool is_overlong = first == 0xe0 && second < 0xa0;
    bool is_surrogate = first == 0xed && second >= 0xa0;
    bool may_be_no_character = first == 0xef && second == 0xbf; /* U+FFFE and U+FFFF */
    return is_continuation(at[2]) && !is_overlong && !is_surrogate && !may_be_no_character ? 3 : 0;
}

/* Returns the length of the entity or the white space at `at`, or 0. */
static size_t decode_ascii(const char *at, char *byte)
{
    static const struct {
        char name[7], byte;
    } spellings[] = {{"\n", '\n'},   {"&lt;", '<'}, {"&gt;", '>'},    {"&quot;", '"'},
                     {"&amp;", '&'}, {"\t", '\t'},  {"&apos;", '\''}, {"&#039;", '\''}};
#pragma GCC unroll 8
    for (size_t index = 0; index < LENGTH_OF(spellings); index++) {
        size_t length = strlen(spellings[index].name);
        if (memcmp(at, spellings[index].name, length) == 0) {
            *byte = spellings[index].byte;
            return length;
        }
    }
    return 0;
}

size_t character_data_take(struct text xml, struct buffer *decoded, uint64_t *newlines)
{
    static struct stop_set stops = {.members = "&<>", .beyond_printable = true};
    if (xml.length <= MARGIN_BYTES)
        return 0;
    const char *at = xml.bytes, *end = text_end(xml) - MARGIN_BYTES;
    char *start = buffer_reserve(decoded, xml.length), *to = start;
    while (at < end) {
        __builtin_prefetch(at + PREFETCH_BYTES);
        const char *stop = copy_to_stop(&stops, at, end, to);
        to += stop - at;
        for (size_t length; stop < end && (length = common_character_length(stop));
             stop += length) {
            store_u32(to, load_u32(stop));
            to += length;
        }
        if (stop > at && !is_ascii(stop[-1])) {
            at = stop;
            continue;
        }
        size_t length = decode_ascii(stop, to);
        at = stop + length;
        if (length == 0)
            break;
        *newlines += *to++ == '\n';
    }
    /* "]]>" is malformed, and expat must see all of it to say so. */
    for (int count = 0; count < 2 && at > xml.bytes && at[-1] == ']' && *at != '<'; count++)
        at--, to--;
    decoded->length += (size_t)(to - start);
    return (size_t)(at - xml.bytes);
}
