/* The rules of `whitespace`: KenLM's. */
#include "common/fail.h"
#include "lib/text/scanner.h"

static bool parts_words(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\0';
}

static bool is_marker(struct text word)
{
    return word.bytes[0] == '<' &&
           (text_equal(word, text_of("<s>")) || text_equal(word, text_of("</s>")) ||
            text_equal(word, text_of("<unk>")) || text_equal(word, text_of("<skip>")));
}

static _Noreturn void fail_too_long(const struct scanner *scanner, struct text word)
{
    fail("%s: the word '%.*s...' has %zu bytes, and the limit is %d; split it, or use "
         "--tokenizer words",
         scanner->name, (int)utf8_quotable_start(word).length, word.bytes, word.length,
         WORD_MAX_BYTES);
}

static uint32_t token_of(struct scanner *scanner, struct text word)
{
    const struct spelling_slot *slot = spellings_find(&scanner->table, word);
    if (slot)
        return spellings_slot_token(slot);
    size_t invalid = utf8_count_invalid(word);
    scanner_note_invalid(scanner, invalid);
    if (invalid || is_marker(word))
        return TOKEN_SKIP;
    if (word.length > WORD_MAX_BYTES)
        fail_too_long(scanner, word);
    return spellings_slot_token(
        spellings_add(&scanner->table, &(struct spelling){word, word, word, false}));
}

void scan_whitespace(struct scanner *scanner, const char *until)
{
    const char *at = scanner->cursor;
    while (at < until) {
        const char *start = at++;
        if (*start == '\n') {
            scanner_pay_markers(scanner); /* a blank line counts */
            scanner_end_sentence(scanner);
            scanner->findings.line_ends++;
        } else if (!parts_words(*start)) {
            while (at < scanner->end && !parts_words(*at))
                at++;
            scanner_put(scanner, token_of(scanner, text_between(start, at)));
        }
    }
    scanner->cursor = at;
}
