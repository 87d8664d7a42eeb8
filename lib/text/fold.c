#include "lib/text/fold.h"

#include "lib/text/characters.h"

#include <utf8proc.h>

enum {
    DOTTED_CAPITAL_I = 0x130,
    DOT_ABOVE = 0x307,
    CAPITAL_SIGMA = 0x3a3,
    FINAL_SIGMA = 0x3c2,
};

struct codes {
    size_t count;
    unsigned traits; /* of all that were appended */
    int32_t at[4 * RUN_MAX_CHARACTERS];
};

static void append(struct codes *codes, int32_t code)
{
    codes->at[codes->count++] = code;
    codes->traits |= character_traits(code);
}

static bool decode(struct text written, struct codes *codes)
{
    codes->count = codes->traits = 0;
    for (const char *at = written.bytes, *end = at + written.length; at < end;) {
        int32_t code = utf8_next(&at, end);
        if (code == SOFT_HYPHEN)
            continue;
        if (code == UTF8_INVALID || codes->count == RUN_MAX_CHARACTERS)
            return false;
        append(codes, code == CURLY_APOSTROPHE ? '\'' : code);
    }
    return true;
}

static struct text encode(const struct codes *codes, char *bytes)
{
    size_t length = 0;
    for (size_t i = 0; i < codes->count; i++)
        length += (size_t)utf8proc_encode_char(codes->at[i], (uint8_t *)bytes + length);
    return (struct text){bytes, length};
}

/* Into NFC. False if the characters have too many parts for a word. */
static bool compose(struct codes *codes)
{
    if (codes->traits & CHARACTER_UNSTABLE) {
        char bytes[RUN_MAX_BYTES];
        struct text text = encode(codes, bytes);
        utf8proc_option_t nfc = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
        utf8proc_ssize_t count =
            utf8proc_decompose((const uint8_t *)text.bytes, (utf8proc_ssize_t)text.length,
                               codes->at, LENGTH_OF(codes->at), nfc);
        if (count < 0 || (size_t)count > RUN_MAX_CHARACTERS)
            return false;
        codes->count = (size_t)utf8proc_normalize_utf32(codes->at, count, nfc);
    }
    return true;
}

/* Whether the nearest letter on one side has case, as Unicode's Final_Sigma condition asks. */
static bool has_cased_neighbour(const struct codes *codes, size_t index, ptrdiff_t step)
{
    for (index += (size_t)step; index < codes->count; index += (size_t)step) {
        int32_t code = codes->at[index];
        utf8proc_category_t category = utf8proc_category(code);
        bool ignored = code == '\'' || category == UTF8PROC_CATEGORY_MN ||
                       category == UTF8PROC_CATEGORY_ME || category == UTF8PROC_CATEGORY_CF ||
                       category == UTF8PROC_CATEGORY_LM;
        if (!ignored)
            return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
                   category == UTF8PROC_CATEGORY_LT;
    }
    return false;
}

static bool lower_case(const struct codes *codes, struct codes *lower)
{
    lower->count = lower->traits = 0;
    for (size_t i = 0; i < codes->count; i++) {
        int32_t code = codes->at[i];
        if (code == DOTTED_CAPITAL_I) {
            append(lower, 'i');
            append(lower, DOT_ABOVE);
        } else if (code == CAPITAL_SIGMA && has_cased_neighbour(codes, i, -1) &&
                   !has_cased_neighbour(codes, i, 1)) {
            append(lower, FINAL_SIGMA);
        } else {
            append(lower, utf8proc_tolower(code));
        }
    }
    return lower->count <= RUN_MAX_CHARACTERS;
}

static bool is_ascii(struct text text)
{
    uint8_t all = 0;
    for (size_t i = 0; i < text.length; i++)
        all |= (uint8_t)text.bytes[i];
    return all < 0x80;
}

void fold_ascii(struct text written, struct folded *folded)
{
    for (size_t i = 0; i < written.length; i++) {
        char byte = written.bytes[i];
        folded->word_bytes[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    }
    folded->spelling = written;
    folded->word = (struct text){folded->word_bytes, written.length};
}

bool fold_word(struct text written, struct folded *folded)
{
    if (written.length <= WORD_MAX_CHARACTERS && is_ascii(written)) {
        fold_ascii(written, folded);
        return true;
    }
    struct codes codes, lower;
    if (!decode(written, &codes) || !compose(&codes) || !lower_case(&codes, &lower) ||
        !compose(&lower) || lower.count > WORD_MAX_CHARACTERS)
        return false;
    folded->spelling = encode(&codes, folded->spelling_bytes);
    folded->word = encode(&lower, folded->word_bytes);
    return true;
}
