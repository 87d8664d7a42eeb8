#include "lib/text/characters.h"

#include "lib/text/unicode.h"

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

static const struct code_range unspaced_scripts[] = {
    {0x0e00, 0x0eff},   /* Thai, Lao */
    {0x1000, 0x109f},   /* Myanmar */
    {0x1780, 0x17ff},   /* Khmer */
    {0x3005, 0x3006},   /* the marks that repeat or close a word in Han */
    {0x3040, 0x30ff},   /* Hiragana, Katakana */
    {0x31f0, 0x31ff},   /* small Katakana */
    {0x3400, 0x9fff},   /* Han */
    {0xf900, 0xfaff},   /* Han compatibility forms */
    {0xff66, 0xff9f},   /* half-width Katakana */
    {0x20000, 0x3ffff}, /* rarer Han */
};

/* From the second rules on, these vanish as the soft hyphen does. */
static const struct code_range unwritten[] = {
    {0x055b, 0x055c}, {0x055e, 0x055e}, /* Armenian emphasis, exclamation and question marks */
    {0x061c, 0x061c},                   /* Arabic letter mark */
    {0x0640, 0x0640},                   /* tatweel */
    {0x200e, 0x200f}, {0x202a, 0x202e}, /* direction marks and embeddings */
    {0x2060, 0x2060},                   /* word joiner */
    {0x2066, 0x2069},                   /* direction isolates */
};

/* The presentation forms of Arabic vowel signs, which Unicode counts as letters. */
static const struct code_range vowel_sign_forms[] = {{0xfc5e, 0xfc63}, {0xfe70, 0xfe7f}};

void spillgram_source_init(struct text_source *source, const struct text_settings *settings)
{
    bool corrected = settings->rules > TEXT_RULES_FIRST;
    *source = (struct text_source){
        .language = spillgram_language_of(settings->locale),
        .corrected = corrected,
        .joins_hyphens = corrected && *settings->locale,
        .finds_emoji = settings->emoji,
    };
}

int32_t spillgram_character_read_as(const struct text_source *source, int32_t code)
{
    if (code == 0x2019) /* the curly apostrophe */
        return '\'';
    if (!source->corrected)
        return code;
    if (code == '`' || code == 0x92 || code == U'´' || code == U'‘')
        return '\'';
    if (source->joins_hyphens && (code == 0x2010 || code == 0x2011))
        return '-';
    for (size_t i = 0; i < LANGUAGE_MAX_REPLACEMENTS; i++)
        if (code == source->language->replacements[i].written)
            return source->language->replacements[i].read;
    return code;
}

/* Beside marks, NFC touches only Hangul's letters and what it replaces even when alone. The rare
 * scripts above U+FFFF are not worth telling apart. */
static bool may_change_in_nfc(int32_t code)
{
    if (code < 0x370 || (code >= 0x3041 && code <= 0xd7a3))
        return false;
    if ((code >= 0x1100 && code <= 0x11ff) || code > 0xffff)
        return true;
    char bytes[UTF8_MAX_BYTES];
    int32_t codes[8];
    size_t length = spillgram_utf8_encode(&code, 1, bytes).length;
    return spillgram_unicode_normalize(bytes, length, false, codes, LENGTH_OF(codes)) != 1 ||
           codes[0] != code;
}

static unsigned traits_of_letter(const struct text_source *source, int32_t code, int category)
{
    unsigned traits = may_change_in_nfc(code) ? CHARACTER_UNSTABLE | CHARACTER_FOLDS : 0;
    if (category == UNICODE_CATEGORY('L', 'u') || category == UNICODE_CATEGORY('L', 't'))
        traits |= CHARACTER_CAPITAL | CHARACTER_FOLDS;
    else if (category == UNICODE_CATEGORY('L', 'l'))
        traits |= CHARACTER_SMALL;
    else if (CODE_IS_AMONG(code, unspaced_scripts))
        return traits | CHARACTER_UNSPACED | (source->language->is_unspaced ? 0 : CHARACTER_LETTER);
    if (source->corrected && character_is_presentation_form(code))
        traits |= CHARACTER_UNSTABLE | CHARACTER_FOLDS;
    if (source->language->has_stress_marks && (code == U'ѐ' || code == U'ѝ'))
        traits |= CHARACTER_FOLDS;
    return traits | CHARACTER_LETTER;
}

static unsigned traits_by_category(const struct text_source *source, int32_t code)
{
    int category = spillgram_unicode_category(code), minor = category & 0xff;
    switch (source->corrected && CODE_IS_AMONG(code, vowel_sign_forms) ? 'M' : category >> 8) {
    case 'L':
        return traits_of_letter(source, code, category);
    case 'M':
        return CHARACTER_MARK | CHARACTER_UNSTABLE | CHARACTER_FOLDS;
    case 'N':
        return CHARACTER_DIGIT;
    case 'Z':
        return CHARACTER_SPACE;
    case 'C': /* controls and format characters, which nobody sees */
        return minor == 'c' || minor == 'f' ? CHARACTER_CLOSER : 0;
    case 'P': /* English's initial quotes are German's closing ones */
        if (minor == 'e' || minor == 'f' || minor == 'i')
            return CHARACTER_CLOSER;
        return CODE_IS_AMONG(code, stops) ? CHARACTER_STOP : 0;
    default:
        return 0;
    }
}

static unsigned traits_of(const struct text_source *source, int32_t code)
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
        return CHARACTER_APOSTROPHE | CHARACTER_CLOSER;
    case '"':
        return CHARACTER_CLOSER;
    case SOFT_HYPHEN:
        return CHARACTER_VANISHES;
    case 0x200c:
    case ZERO_WIDTH_JOINER:
        return CHARACTER_JOINER | CHARACTER_CLOSER;
    case 0x3002:
    case 0xff01:
    case 0xff0e:
    case 0xff1f:
    case 0xff61:
        return CHARACTER_STOP | CHARACTER_WIDE_STOP;
    default:
        return traits_by_category(source, code);
    }
}

static unsigned corrected_traits_of(const struct text_source *source, int32_t code)
{
    switch (code) {
    case '-':
        return source->joins_hyphens ? CHARACTER_HYPHEN : 0;
    case '"':
        return CHARACTER_CLOSER | CHARACTER_GERESH;
    case 0x05f3:
    case 0x05f4:
        return CHARACTER_GERESH;
    case U'·':
        return CHARACTER_MIDDLE_DOT;
    case 0x0589: /* the full stops of Armenian and Urdu, and the dandas */
    case 0x06d4:
    case 0x0964:
    case 0x0965:
        return CHARACTER_STOP | CHARACTER_WIDE_STOP;
    default:
        return CODE_IS_AMONG(code, unwritten) ? CHARACTER_VANISHES : traits_of(source, code);
    }
}

unsigned spillgram_character_learn_traits(struct text_source *source, int32_t code)
{
    int32_t read = spillgram_character_read_as(source, code);
    unsigned traits = (source->corrected ? corrected_traits_of : traits_of)(source, read) |
                      (read != code ? CHARACTER_FOLDS : 0) | CHARACTER_KNOWN;
    if ((uint32_t)code < LENGTH_OF(source->ascii_traits))
        source->ascii_traits[code] = traits;
    else
        source->met[(uint32_t)code % LENGTH_OF(source->met)] = (struct met_character){code, traits};
    return traits;
}
