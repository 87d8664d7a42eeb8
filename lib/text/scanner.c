#include "lib/text/scanner.h"

void spillgram_scanner_init(struct scanner *scanner, const struct text_settings *settings,
                            word_numberer *number_word, word_cutter *cut_words)
{
    scanner->kind = settings->kind;
    scanner->number_word = number_word;
    scanner->cut_words = cut_words;
    scanner->has_abbreviation_bits = false;
    spillgram_source_init(&scanner->source, settings);
    spillgram_scanner_start(scanner, text_of(""), TEXT_WHOLE);
}

void spillgram_scanner_start(struct scanner *scanner, struct text text, enum text_mode mode)
{
    if (!text.length) /* its bytes may be NULL */
        text = text_of("");
    scanner->cursor = scanner->no_mail_before = text.bytes;
    scanner->source.end = scanner->unfinished = text_end(text);
    scanner->mode = mode;
    scanner->owes_opener = true;
    scanner->owes_skip = scanner->field_has_skip = false;
    scanner->has_unended_line = text.length && text.bytes[text.length - 1] != '\n';
    scanner->first_word = FIRST_WORD_TO_COME;
    scanner->closed_line = 0;
    scanner->stopped = (struct stopped_run){0};
    scanner->findings = (struct tokenizer_findings){0};
}

void spillgram_scanner_finish(struct scanner *scanner)
{
    if (scanner->mode == TEXT_TYPING) {
        if (scanner->owes_skip)
            scanner_pay_markers(scanner);
    } else if (scanner->kind == TOKENIZER_WORDS) {
        scanner_end_sentence(scanner);
    } else if (scanner->kind == TOKENIZER_WHITESPACE && scanner->has_unended_line) {
        scanner_end_line(scanner);
    }
}
