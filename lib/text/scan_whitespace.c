/* The rules of `whitespace`: KenLM's, and from the second version on, literal markers. */
#include "lib/text/scanner.h"

static bool parts_words(char byte)
{
    return is_field_separator(byte) || byte == '\0';
}

static uint32_t marker_of(struct text word)
{
    for (uint32_t marker = TOKEN_START; marker < TOKEN_FIRST_SPELLING; marker++)
        if (word.bytes[0] == '<' && text_equal(word, token_marker_text(marker)))
            return marker;
    return TOKEN_FIRST_SPELLING;
}

static void take_marker(struct scanner *scanner, uint32_t marker)
{
    if (!scanner->source.corrected) {
        scanner_put(scanner, TOKEN_SKIP);
    } else if (marker == TOKEN_START) {
        scanner_end_sentence(scanner);
        scanner->closed_line = 0;
    } else if (marker == TOKEN_END) {
        scanner_end_line(scanner);
        scanner->closed_line = scanner->findings.line_ends + 1;
    } else {
        scanner_put(scanner, marker);
    }
}

static void take_word(struct scanner *scanner, struct text word)
{
    size_t invalid = utf8_count_invalid(word);
    uint32_t marker = marker_of(word);
    scanner_note_invalid(scanner, invalid);
    if (marker != TOKEN_FIRST_SPELLING)
        take_marker(scanner, marker);
    else
        scanner_put(scanner, invalid ? TOKEN_SKIP : scanner->number_word(scanner, word, 0));
    if (marker == TOKEN_FIRST_SPELLING && text_end(word) == scanner->source.end)
        scanner->unfinished = word.bytes;
}

void spillgram_scan_whitespace(struct scanner *scanner, const char *until)
{
    const char *at = scanner->cursor;
    while (at < until) {
        const char *start = at++;
        if (*start == '\n') {
            scanner_end_line(scanner);
            scanner->findings.line_ends++;
        } else if (!parts_words(*start)) {
            while (at < scanner->source.end && !parts_words(*at))
                at++;
            take_word(scanner, text_between(start, at));
        }
    }
    scanner->cursor = at;
}
