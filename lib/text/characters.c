#include "lib/text/characters.h"

#include <utf8proc.h>

struct code_range {
    int32_t first, last;
};

/* The full stops, question marks and exclamation marks of living scripts. */
static const struct code_range stops[] = {
    {'!', '!'},       {'.', '.'}, {'?', '?'}, /* Latin, Greek, Cyrillic */
    {0x0589, 0x0589},                         /* Armenian */
    {0x061d, 0x061f},                         /* Arabic */
    {0x06d4, 0x06d4},                         /* Urdu */
    {0x0700, 0x0702},                         /* Syriac */
    {0x07f9, 0x07f9},                         /* N'Ko */
    {0x0964, 0x0965},                         /* the dandas of the Indic scripts */
    {0x0f0d, 0x0f0e},                         /* Tibetan */
    {0x104b, 0x104b},                         /* Myanmar */
    {0x1362, 0x1362},                         /* Ethiopic full stop */
    {0x1367, 0x1368},                         /* and its question and paragraph marks */
    {0x166e, 0x166e},                         /* Canadian syllabics */
    {0x17d4, 0x17d5},                         /* Khmer */
    {0x1803, 0x1803},                         /* Mongolian */
    {0x1809, 0x1809},                         /* Manchu */
    {0x1c7e, 0x1c7f},                         /* Ol Chiki */
    {0x203c, 0x203d},                         /* double exclamation mark, interrobang */
    {0x2047, 0x2049},                         /* double question marks */
    {0xa4ff, 0xa4ff},                         /* Lisu */
    {0xa60e, 0xa60f},                         /* Vai */
    {0xabeb, 0xabeb},                         /* Meetei Mayek */
    {0xfe52, 0xfe52},                         /* small full stop */
    {0xfe56, 0xfe57},                         /* small question and exclamation marks */
};

static const struct code_range unsegmented_scripts[] = {
    {0x0e00, 0x0eff},   /* Thai, Lao */
    {0x1000, 0x109f},   /* Myanmar */
    {0x1780, 0x17ff},   /* Khmer */
    {0x3040, 0x30ff},   /* Hiragana, Katakana */
    {0x3400, 0x9fff},   /* Han */
    {0xf900, 0xfaff},   /* Han compatibility forms */
    {0xff66, 0xff9f},   /* half-width Katakana */
    {0x20000, 0x3ffff}, /* rarer Han */
};

uint16_t character_traits_met[1 + CODE_LIMIT];

static bool is_among(int32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

/* Beside marks, NFC touches only Hangul's letters and what it replaces even when alone. The rare
 * scripts above U+FFFF are not worth telling apart. */
static bool is_unstable_letter(int32_t code)
{
    if ((code >= 0x1100 && code <= 0x11ff) || code > 0xffff)
        return true;
    int32_t parts[8];
    utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    utf8proc_ssize_t count = utf8proc_decompose_char(code, parts, LENGTH_OF(parts), nfc, NULL);
    return utf8proc_normalize_utf32(parts, count, nfc) != 1 || parts[0] != code;
}

static unsigned traits_of_letter(int32_t code)
{
    bool unsegmented = is_among(code, unsegmented_scripts, LENGTH_OF(unsegmented_scripts));
    return CHARACTER_LETTER | (unsegmented ? CHARACTER_UNSEGMENTED : 0) |
           (is_unstable_letter(code) ? CHARACTER_UNSTABLE : 0);
}

static unsigned traits_by_category(int32_t code)
{
    const char *category = utf8proc_category_string(code);
    switch (category[0]) {
    case 'L':
        return traits_of_letter(code);
    case 'M':
        return CHARACTER_MARK | CHARACTER_UNSTABLE;
    case 'N':
        return CHARACTER_DIGIT;
    case 'Z':
        return CHARACTER_SPACE;
    case 'C': /* controls and format characters, which nobody sees */
        return category[1] == 'c' || category[1] == 'f' ? CHARACTER_CLOSER : 0;
    case 'P': /* English's initial quotes are German's closing ones */
        if (strchr("efi", category[1]))
            return CHARACTER_CLOSER;
        return is_among(code, stops, LENGTH_OF(stops)) ? CHARACTER_STOP : 0;
    default:
        return 0;
    }
}

static unsigned traits_of(int32_t code)
{
    switch (code) {
    case UTF8_INVALID:
        return CHARACTER_INVALID;
    case '\n':
    case '\r':
    case 0x85:
    case 0x2028:
    case 0x2029:
        return CHARACTER_SPACE | CHARACTER_LINE_END;
    case '\t':
    case '\v':
    case '\f':
        return CHARACTER_SPACE;
    case '\'':
    case CURLY_APOSTROPHE:
        return CHARACTER_APOSTROPHE | CHARACTER_CLOSER;
    case '"':
        return CHARACTER_CLOSER;
    case 0x200c:
    case 0x200d:
        return CHARACTER_JOINER | CHARACTER_CLOSER;
    case 0x3002:
    case 0xff01:
    case 0xff0e:
    case 0xff1f:
    case 0xff61:
        return CHARACTER_STOP | CHARACTER_WIDE_STOP;
    default:
        return traits_by_category(code);
    }
}

unsigned character_learn_traits(int32_t code)
{
    return character_traits_met[1 + code] = (uint16_t)(traits_of(code) | CHARACTER_KNOWN);
}
