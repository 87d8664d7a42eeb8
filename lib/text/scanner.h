/* What the three rule sets share: the place in the text, the state of the sentence, the output.
 *
 * A rule set defines its tokenizer, character by character. It takes one item at a time (a word,
 * an address, punctuation) and never looks back, so it can stop and go on between any two. It puts
 * into the table only raw forms that, standing alone, are exactly that word. */
#ifndef LIB_TEXT_SCANNER_H
#define LIB_TEXT_SCANNER_H

#include "common/text/tokenizer.h"
#include "lib/text/fold.h"
#include "lib/text/spellings.h"

struct scanner {
    const char *cursor, *end, *name;
    uint32_t *out;
    /* Markers wait for the next word. That merges skips, and drops a sentence without words. */
    bool owes_opener, owes_skip;
    uint32_t opener;            /* TOKEN_START, or TOKEN_BREAK under `legacy` */
    const char *no_mail_before; /* how far the search for an e-mail address has failed */
    struct spellings table;
    struct tokenizer_findings findings;
};

/* Each takes the items that start before `until`; the last may reach past it. */
void scan_words(struct scanner *scanner, const char *until);
void scan_whitespace(struct scanner *scanner, const char *until);
void scan_legacy(struct scanner *scanner, const char *until);

static inline void scanner_pay_markers(struct scanner *scanner)
{
    *scanner->out = scanner->opener;
    scanner->out += scanner->owes_opener;
    *scanner->out = TOKEN_SKIP;
    scanner->out += scanner->owes_skip;
    scanner->owes_opener = scanner->owes_skip = false;
}

static inline void scanner_put(struct scanner *scanner, uint32_t token)
{
    scanner_pay_markers(scanner);
    *scanner->out++ = token;
}

static inline void scanner_end_sentence(struct scanner *scanner)
{
    if (!scanner->owes_opener)
        scanner_put(scanner, TOKEN_END);
    scanner->owes_opener = true;
    scanner->owes_skip = false;
}

static inline void scanner_note_invalid(struct scanner *scanner, size_t bytes)
{
    if (bytes && !scanner->findings.invalid_bytes)
        scanner->findings.first_invalid_line = scanner->findings.line_ends + 1;
    scanner->findings.invalid_bytes += bytes;
}

#endif
