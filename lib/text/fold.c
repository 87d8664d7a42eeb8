#include "lib/text/fold.h"

#include "lib/text/emoji.h"
#include "lib/text/unicode.h"

enum {
    GRAVE_ACCENT = 0x300,
    ACUTE_ACCENT = 0x301,
    DOT_ABOVE = 0x307,
    LONGEST_LIGATURE = 4,
};

struct codes {
    size_t count;
    unsigned traits; /* of all that were appended */
    int32_t at[4 * RUN_MAX_CHARACTERS];
};

static void append(struct text_source *source, struct codes *codes, int32_t code)
{
    codes->at[codes->count++] = code;
    codes->traits |= character_traits(source, code);
}

/* A vowel sign's form stands on a space or a tatweel, which is left out. */
static void append_ordinary_letters(struct text_source *source, struct codes *codes,
                                    struct text form)
{
    int32_t letters[2 * LONGEST_LIGATURE];
    size_t count =
        spillgram_unicode_normalize(form.bytes, form.length, true, letters, LENGTH_OF(letters));
    for (size_t i = 0; i < count; i++)
        if (character_traits(source, letters[i]) & CHARACTER_IN_RUN)
            append(source, codes, letters[i]);
}

static bool decode(struct text_source *source, struct text written, struct codes *codes)
{
    codes->count = codes->traits = 0;
    for (const char *at = written.bytes, *end = text_end(written); at < end;) {
        const char *start = at;
        int32_t code = utf8_next(&at, end);
        if (source->corrected && character_is_presentation_form(code))
            append_ordinary_letters(source, codes, text_between(start, at));
        else if (!(character_traits(source, code) & CHARACTER_VANISHES))
            append(source, codes, code);
        if (code == UTF8_INVALID || codes->count > RUN_MAX_CHARACTERS)
            return false;
    }
    return true;
}

/* Into NFC. False if the result is too long for a run. */
static bool compose(struct codes *codes)
{
    if (!(codes->traits & CHARACTER_UNSTABLE))
        return true;
    char bytes[RUN_MAX_BYTES];
    size_t length = spillgram_utf8_encode(codes->at, codes->count, bytes).length;
    codes->count =
        spillgram_unicode_normalize(bytes, length, false, codes->at, LENGTH_OF(codes->at));
    return codes->count && codes->count <= RUN_MAX_CHARACTERS;
}

/* NFC joins a grave accent to е and и. Alone, ѝ is a Bulgarian word. */
static int32_t unstressed(int32_t code)
{
    static const struct replacement vowels[] = {
        {U'ѐ', U'е'}, {U'Ѐ', U'Е'}, {U'ѝ', U'и'}, {U'Ѝ', U'И'}};
    for (size_t i = 0; i < LENGTH_OF(vowels); i++)
        if (code == vowels[i].written)
            return vowels[i].read;
    return code;
}

static void drop_stress_marks(struct codes *codes)
{
    size_t kept = 0;
    for (size_t i = 0; i < codes->count; i++) {
        int32_t code = codes->at[i];
        bool after_cyrillic = kept && codes->at[kept - 1] >= 0x400 && codes->at[kept - 1] < 0x500;
        if (!after_cyrillic || (code != GRAVE_ACCENT && code != ACUTE_ACCENT))
            codes->at[kept++] = codes->count > 1 ? unstressed(code) : code;
    }
    codes->count = kept;
}

/* Characters are replaced after NFC, so that a decomposed text gives the same words. */
static bool spell(struct text_source *source, struct text written, struct codes *codes)
{
    if (!decode(source, written, codes) || !compose(codes))
        return false;
    for (size_t i = 0; i < codes->count; i++)
        codes->at[i] = spillgram_character_read_as(source, codes->at[i]);
    if (source->language->has_stress_marks)
        drop_stress_marks(codes);
    return true;
}

/* Whether the nearest letter on one side has case, as Unicode's Final_Sigma condition asks. */
static bool has_cased_neighbour(const struct codes *codes, size_t index, ptrdiff_t step)
{
    for (index += (size_t)step; index < codes->count; index += (size_t)step) {
        switch (spillgram_unicode_category(codes->at[index])) {
        case UNICODE_CATEGORY('L', 'u'):
        case UNICODE_CATEGORY('L', 'l'):
        case UNICODE_CATEGORY('L', 't'):
            return true;
        case UNICODE_CATEGORY('L', 'm'):
        case UNICODE_CATEGORY('M', 'n'):
        case UNICODE_CATEGORY('M', 'e'):
        case UNICODE_CATEGORY('C', 'f'):
            continue;
        default:
            if (codes->at[index] != '\'')
                return false;
        }
    }
    return false;
}

static bool lower_case(struct text_source *source, const struct codes *codes, struct codes *lower)
{
    lower->count = lower->traits = 0;
    for (size_t i = 0; i < codes->count; i++) {
        int32_t code = codes->at[i];
        if (code == U'İ') {
            append(source, lower, 'i');
            if (!source->corrected)
                append(source, lower, DOT_ABOVE);
        } else if (code == 'I' && source->language->has_dotless_i) {
            append(source, lower, U'ı');
        } else if (code == U'Σ' && has_cased_neighbour(codes, i, -1) &&
                   !has_cased_neighbour(codes, i, 1)) {
            append(source, lower, U'ς');
        } else {
            bool is_capital = character_traits(source, code) & CHARACTER_CAPITAL;
            append(source, lower, is_capital ? spillgram_unicode_lower(code) : code);
        }
    }
    return lower->count <= RUN_MAX_CHARACTERS;
}

/* False if the word needs more than that. */
static bool fold_ascii(const struct text_source *source, struct text written, struct folded *folded)
{
    if (written.length > WORD_MAX_CHARACTERS)
        return false;
    for (size_t i = 0; i < written.length; i++) {
        uint8_t byte = (uint8_t)written.bytes[i];
        if (byte >= 0x80 || byte == '`' || (byte == 'I' && source->language->has_dotless_i))
            return false;
        folded->word_bytes[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    }
    folded->spelling = written;
    folded->word = (struct text){folded->word_bytes, written.length};
    return true;
}

bool spillgram_fold_word(struct text_source *source, struct text written, struct folded *folded)
{
    if (fold_ascii(source, written, folded))
        return true;
    if (source->finds_emoji &&
        spillgram_emoji_end(written.bytes, text_end(written)) == text_end(written)) {
        folded->spelling = folded->word = written;
        return written.length <= WORD_MAX_CHARACTERS * UTF8_MAX_BYTES;
    }
    struct codes codes, lower;
    if (!spell(source, written, &codes) || !lower_case(source, &codes, &lower) ||
        !compose(&lower) || lower.count > WORD_MAX_CHARACTERS)
        return false;
    folded->spelling = spillgram_utf8_encode(codes.at, codes.count, folded->spelling_bytes);
    folded->word = spillgram_utf8_encode(lower.at, lower.count, folded->word_bytes);
    return true;
}

struct text spillgram_fold_spelling(struct text_source *source, struct text written,
                                    char bytes[RUN_MAX_BYTES])
{
    struct codes codes;
    return spillgram_utf8_encode(codes.at, spell(source, written, &codes) ? codes.count : 0, bytes);
}

struct text spillgram_fold_capitalize(const struct text_source *source, struct text word,
                                      size_t count, char bytes[RUN_MAX_BYTES])
{
    char *to = bytes;
    for (const char *at = word.bytes; at < text_end(word);) {
        int32_t code = utf8_next(&at, text_end(word));
        if (count) {
            bool is_dotted = code == 'i' && source->language->has_dotless_i;
            code = is_dotted ? (int32_t)U'İ' : spillgram_unicode_upper(code);
            count--;
        }
        to += spillgram_utf8_encode(&code, 1, to).length;
    }
    return text_between(bytes, to);
}

struct list_key spillgram_list_key(struct text_source *source, struct text written)
{
    struct list_key key = {0};
    struct folded folded;
    if (!spillgram_fold_word(source, written, &folded) || !folded.word.length ||
        folded.word.length > LISTED_MAX_BYTES)
        return key;
    memcpy(key.lower, folded.word.bytes, folded.word.length);
    const char *after_first = folded.spelling.bytes, *rest = folded.word.bytes;
    int32_t first = utf8_next(&after_first, text_end(folded.spelling));
    if (character_traits(source, first) & CHARACTER_CAPITAL) {
        utf8_next(&rest, text_end(folded.word));
        size_t first_length = spillgram_utf8_encode(&first, 1, key.capitalized).length;
        memcpy(key.capitalized + first_length, rest, (size_t)(text_end(folded.word) - rest));
        key.is_initial = rest == text_end(folded.word);
    }
    return key;
}
