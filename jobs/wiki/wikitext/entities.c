#include "jobs/wiki/wikitext/entities.h"

#include "jobs/wiki/wikitext/marks.h"

#include <stdlib.h>
#include <uchar.h>
#include <utf8proc.h>

enum {
    ENTITY_MAX_BYTES = 32
};

/* Each is "name;" and one or two code points in hexadecimal. They are in byte order. */
static const char *const ENTITIES[] = {
#include "jobs/wiki/wikitext/entities.inc"
};

/* HTML reads &#128; to &#159; as Windows-1252, which has nothing at the spaces. */
static const char32_t WINDOWS_1252[] = U"€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ";

static void put_code_point(struct buffer *output, unsigned long code_point)
{
    if (code_point >= 0x80 && code_point < 0xa0)
        code_point = WINDOWS_1252[code_point - 0x80];
    if (code_point < 0x20 || (code_point >= 0x7f && code_point <= 0xa0))
        code_point = ' ';
    else if (code_point > 0x10ffff || !utf8proc_codepoint_valid((utf8proc_int32_t)code_point))
        code_point = 0xfffd;
    output->length += (size_t)utf8proc_encode_char((utf8proc_int32_t)code_point,
                                                   (utf8proc_uint8_t *)buffer_reserve(output, 4));
}

static int compare_with_entity(const void *key, const void *entity)
{
    const struct text *name = key;
    return strncmp(name->bytes, *(const char *const *)entity, name->length);
}

static bool put_named(struct text name, struct buffer *output)
{
    const char *const *entity =
        bsearch(&name, ENTITIES, LENGTH_OF(ENTITIES), sizeof *ENTITIES, compare_with_entity);
    if (!entity)
        return false;
    char *second;
    put_code_point(output, strtoul(*entity + name.length, &second, 16));
    if (*second)
        put_code_point(output, strtoul(second, NULL, 16));
    return true;
}

static bool put_numbered(const char *digits, const char *semicolon, struct buffer *output)
{
    bool hexadecimal = *digits == 'x' || *digits == 'X';
    digits += hexadecimal;
    char *end;
    unsigned long code_point = strtoul(digits, &end, hexadecimal ? 16 : 10);
    if (end == digits || end != semicolon)
        return false;
    put_code_point(output, code_point);
    return true;
}

const char *entity_decode(const char *at, struct buffer *output)
{
    bool numbered = at[1] == '#';
    const char *name = at + 1 + numbered, *end = name;
    while (end - name < ENTITY_MAX_BYTES && (is_letter(*end) || is_digit(*end)))
        end++;
    if (*end == ';' && (numbered ? put_numbered(name, end, output)
                                 : put_named(text_between(name, end + 1), output)))
        return end + 1;
    buffer_put_byte(output, '&');
    return at + 1;
}
