#include "common/database/keypad.h"

#include "common/utf8.h"

#include <utf8proc.h>

enum {
    MAX_PARTS = 18 /* of one character's compatibility decomposition */
};

/* Lower-case Latin letters that Unicode does not decompose, with their usual transcriptions. */
static const struct {
    int32_t letter;
    const char *plain;
} TRANSCRIPTIONS[] = {
    {U'æ', "ae"}, {U'ð', "d"}, {U'ø', "o"}, {U'þ', "th"}, {U'đ', "d"}, {U'ħ', "h"},
    {U'ı', "i"},  {U'ł', "l"}, {U'ŋ', "n"}, {U'œ', "oe"}, {U'ŧ', "t"}, {U'’', "'"},
};

struct spelling {
    char *digits;
    size_t length;
};

static bool add_ascii(struct spelling *spelling, int32_t character)
{
    static const char keys[] = "22233344455566677778889999";
    if (character == '\'')
        return true;
    uint32_t letter = (uint32_t)(character | 0x20) - 'a';
    if (letter >= 26 || spelling->length == KEYPAD_MAX_DIGITS)
        return false;
    spelling->digits[spelling->length++] = keys[letter];
    return true;
}

static bool add_folded(struct spelling *spelling, int32_t character)
{
    for (size_t i = 0; i < LENGTH_OF(TRANSCRIPTIONS); i++) {
        const char *plain = TRANSCRIPTIONS[i].plain;
        if (TRANSCRIPTIONS[i].letter == character)
            return add_ascii(spelling, plain[0]) && (!plain[1] || add_ascii(spelling, plain[1]));
    }
    return add_ascii(spelling, character);
}

static bool add_unicode(struct spelling *spelling, int32_t character)
{
    int32_t parts[MAX_PARTS];
    utf8proc_ssize_t count = utf8proc_decompose_char(
        character, parts, MAX_PARTS,
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK, NULL);
    bool spelled = count >= 0 && count <= MAX_PARTS;
    for (utf8proc_ssize_t i = 0; spelled && i < count; i++)
        spelled = add_folded(spelling, parts[i]);
    return spelled;
}

size_t keypad_spell(struct text word, char digits[static KEYPAD_MAX_DIGITS])
{
    struct spelling spelling = {digits, 0};
    for (const char *next = word.bytes, *end = text_end(word); next < end;) {
        int32_t character = utf8_next(&next, end);
        if (character == UTF8_INVALID ||
            !(character < 0x80 ? add_ascii : add_unicode)(&spelling, character))
            return 0;
    }
    return spelling.length;
}

uint32_t keypad_code(struct text digits)
{
    uint32_t code = 0;
    for (size_t i = 0; i < min_u64(digits.length, KEYPAD_CODE_DIGITS); i++)
        code = code * 10 + (uint32_t)(digits.bytes[i] - '0');
    return code;
}
