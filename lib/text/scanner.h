/* What the three rule sets share: the place in the text, the state of the sentence, the output.
 *
 * A rule set defines its tokenizer, character by character. It takes one item at a time (a word,
 * an address, punctuation), so it can stop and go on between any two. Its two users, the reader
 * here and the programs' tokenizer, may take plain words by quicker means in between. */
#ifndef LIB_TEXT_SCANNER_H
#define LIB_TEXT_SCANNER_H

#include "lib/text/fold.h"
#include "lib/text/tokens.h"

enum {
    ITEM_MAX_WORDS = 48, /* only unspaced text has more than one */
    ITEM_MAX_TOKENS = ITEM_MAX_WORDS + 4,
    WORD_PADDING_BYTES = 16,
};

/* What a rule set tells of a word. */
enum {
    WORD_FOLDS = 1 << 0,       /* it may differ from its raw form, or that is not in the text */
    WORD_CAPITAL = 1 << 1,     /* it begins with one */
    WORD_NEEDS_RULES = 1 << 2, /* its raw form alone may be more than just this word */
};

/* What has been met since the text's start. */
struct tokenizer_findings {
    uint64_t line_ends;
    uint64_t invalid_bytes;
    uint64_t first_invalid_line; /* counted from 1 */
    uint64_t unsegmented_runs;   /* that look like several words of a script without spaces */
};

enum first_word {
    FIRST_WORD_TO_COME,
    FIRST_WORD_CAPITAL,
    FIRST_WORD_OTHER,
};

/* The latest run that a stop follows directly. */
struct stopped_run {
    struct text run;
    unsigned traits;
    const char *dotted_start; /* of the runs that single dots link to it, as in "e.g." */
    const char *after_stop;
};

struct scanner;

/* Gives a word its token, or TOKEN_SKIP if it is too long. Where `raw` is not in the text,
 * WORD_PADDING_BYTES after its start are readable. */
typedef uint32_t word_numberer(struct scanner *scanner, struct text raw, unsigned flags);
/* Cuts unspaced text, of at most RUN_MAX_CHARACTERS, and never before a mark. Stores the offset at
 * which each word ends, and returns their number. */
typedef size_t word_cutter(struct scanner *scanner, struct text text,
                           uint16_t ends[RUN_MAX_CHARACTERS]);

struct scanner {
    enum tokenizer_kind kind;
    word_numberer *number_word;
    word_cutter *cut_words; /* may be NULL */

    const char *cursor;
    enum text_mode mode;
    uint32_t *out;
    /* Markers wait for the next word. That merges skips, and drops a sentence without words. */
    bool owes_opener, owes_skip;
    bool field_has_skip, has_unended_line;
    enum first_word first_word;
    uint64_t closed_line; /* counted from 1: the latest in which a literal </s> stands last */
    struct stopped_run stopped;
    const char *no_mail_before; /* how far the search for an e-mail address has failed */
    const char *unfinished;     /* the start of a word that reaches the text's end, or that end */
    struct tokenizer_findings findings;
    /* A bit for each hash of a title or abbreviation, set when they are first needed. */
    bool has_abbreviation_bits;
    uint32_t abbreviation_bits[64];
    struct text_source source;
};

void spillgram_scanner_init(struct scanner *scanner, const struct text_settings *settings,
                            word_numberer *number_word, word_cutter *cut_words);
void spillgram_scanner_start(struct scanner *scanner, struct text text, enum text_mode mode);
/* Puts what the text's end owes. */
void spillgram_scanner_finish(struct scanner *scanner);

/* Each takes the items that start before `until`; the last may reach past it. */
void spillgram_scan_words(struct scanner *scanner, const char *until);
void spillgram_scan_whitespace(struct scanner *scanner, const char *until);
void spillgram_scan_legacy(struct scanner *scanner, const char *until);

ALWAYS_INLINE void scanner_scan(struct scanner *scanner, const char *until,
                                enum tokenizer_kind kind)
{
    if (kind == TOKENIZER_WORDS)
        spillgram_scan_words(scanner, until);
    else if (kind == TOKENIZER_WHITESPACE)
        spillgram_scan_whitespace(scanner, until);
    else
        spillgram_scan_legacy(scanner, until);
}

/* Space, tab, CR and LF part words under every tokenizer. */
static inline bool is_field_separator(char byte)
{
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r';
}

static inline void scanner_pay_markers(struct scanner *scanner)
{
    *scanner->out = scanner->kind == TOKENIZER_LEGACY ? TOKEN_BREAK : TOKEN_START;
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

static inline void scanner_note_word(struct scanner *scanner, bool is_capital)
{
    if (scanner->first_word == FIRST_WORD_TO_COME)
        scanner->first_word = is_capital ? FIRST_WORD_CAPITAL : FIRST_WORD_OTHER;
    scanner->field_has_skip = false;
}

static inline void scanner_skip(struct scanner *scanner)
{
    if (scanner->mode != TEXT_SCORING)
        scanner->owes_skip = true;
    else if (!scanner->field_has_skip)
        scanner_put(scanner, TOKEN_SKIP);
    scanner->field_has_skip = true;
}

/* Under `words`. */
static inline void scanner_put_word(struct scanner *scanner, struct text raw, unsigned flags)
{
    uint32_t token = scanner->number_word(scanner, raw, flags);
    if (token == TOKEN_SKIP) {
        scanner_skip(scanner);
    } else {
        scanner_put(scanner, token);
        scanner_note_word(scanner, flags & WORD_CAPITAL);
    }
}

static inline void scanner_end_sentence(struct scanner *scanner)
{
    if (!scanner->owes_opener)
        scanner_put(scanner, TOKEN_END);
    scanner->owes_opener = true;
    scanner->owes_skip = scanner->field_has_skip = false;
    scanner->first_word = FIRST_WORD_TO_COME;
}

/* Under `whitespace` a line is a sentence even if it is blank, unless a </s> has ended it. */
static inline void scanner_end_line(struct scanner *scanner)
{
    if (scanner->closed_line != scanner->findings.line_ends + 1)
        scanner_pay_markers(scanner);
    scanner_end_sentence(scanner);
}

static inline void scanner_note_invalid(struct scanner *scanner, size_t bytes)
{
    if (bytes && !scanner->findings.invalid_bytes)
        scanner->findings.first_invalid_line = scanner->findings.line_ends + 1;
    scanner->findings.invalid_bytes += bytes;
}

#endif
