/* The rules of `legacy`: those of build_ngrams.py, and so of Python's split() and lower(). */
#include "lib/text/scanner.h"

enum {
    LEGACY_MAX_LETTERS = 30,
    KELVIN_SIGN = 0x212a, /* the one other character whose lower case is within a to z */
};

static inline bool is_python_space(int32_t code)
{
    if (code < 0x80)
        return (code >= '\t' && code <= '\r') || (code >= 0x1c && code <= ' ');
    return code == 0x85 || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a) ||
           code == 0x2028 || code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000;
}

static inline bool is_kept(int32_t code)
{
    return ((code | 0x20) >= 'a' && (code | 0x20) <= 'z') || code == '\'';
}

/* Takes a token, which may be empty, and the white space after it. */
static void take_token(struct scanner *scanner)
{
    char letters[LEGACY_MAX_LETTERS + 2] = {0};
    size_t length = 0;
    bool clean = true;
    const char *at = scanner->cursor;
    int32_t code = 0;
    while (at < scanner->source.end &&
           !is_python_space(code = utf8_next(&at, scanner->source.end))) {
        if (UNLIKELY(code == UTF8_INVALID)) {
            scanner_note_invalid(scanner, 1);
            continue;
        }
        code = code == KELVIN_SIGN ? 'K' : code;
        clean &= is_kept(code);
        letters[min_u64(length++, LEGACY_MAX_LETTERS)] = (char)code;
    }
    if (clean && length && length <= LEGACY_MAX_LETTERS) {
        struct text word = {letters, length};
        scanner_put(scanner, scanner->number_word(scanner, word, WORD_FOLDS));
        if (!is_python_space(code))
            scanner->unfinished = scanner->cursor;
    }
    scanner->cursor = at;
    if (code == '\n') {
        scanner->owes_opener = true;
        scanner->findings.line_ends++;
    }
}

void spillgram_scan_legacy(struct scanner *scanner, const char *until)
{
    while (scanner->cursor < until)
        take_token(scanner);
}
