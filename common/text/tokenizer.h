/* Turns a corpus into a stream of numbers, by the library's rules and a table of what it has met.
 *
 * A token is a marker or the number of a spelling: one way in which the text writes a word. "The"
 * and "the" are two tokens with the same word, also under `keep_case`. Numbers are dense, in order
 * of first appearance. */
#ifndef COMMON_TEXT_TOKENIZER_H
#define COMMON_TEXT_TOKENIZER_H

#include "lib/text/scanner.h"

enum {
    WORD_MAX_BYTES = 65535,         /* only `whitespace` can pass it, and then fails */
    TOKENIZER_MIN_CAPACITY = 4096,  /* the least room that tokenizer_read() is given */
    TOKENIZER_MIN_BUDGET = 2 << 20, /* in bytes */
    TOKENIZER_MAX_TOKENS = 1 << 20, /* the table is full before its numbers reach this */
};

struct tokenizer;

/* From the string form that programs are given and models hold. `source` names the flag or the
 * file in the message, if this version does not know the string. */
struct text_settings text_settings_from(const char *string, const char *source);
/* From a name that a user gives: there `words` has the newest rules, and `words-1` the first. */
struct text_settings text_settings_named(const char *name);

/* The table of spellings starts small and stays within the budget. */
struct tokenizer *tokenizer_open(const struct text_settings *settings, size_t budget_bytes);
void tokenizer_free(struct tokenizer *tokenizer);

/* Begins a text of whole lines, of any length; spellings are kept from earlier texts. The caller
 * keeps the text, and MAPPED_PADDING_BYTES after it, readable. `name` is for messages. At a file's
 * start a BOM is dropped and a file that is plainly not UTF-8 is refused, except under `legacy`. */
void tokenizer_start(struct tokenizer *tokenizer, struct text text, const char *name,
                     bool at_file_start);
/* That refusal alone, for a caller whose first text may be shorter than the megabyte it judges. */
void tokenizer_check_encoding(enum tokenizer_kind kind, struct text file_start, const char *name);
/* Stores the next tokens, at most `capacity`, and returns how many. It may stop anywhere, also in
 * a sentence. It returns 0 only when the text has ended or the table is full. */
size_t tokenizer_read(struct tokenizer *tokenizer, uint32_t *tokens, size_t capacity);
bool tokenizer_at_end(const struct tokenizer *tokenizer);
/* The bytes of the text that are behind it. */
size_t tokenizer_position(const struct tokenizer *tokenizer);
struct tokenizer_findings tokenizer_findings(const struct tokenizer *tokenizer);

/* Empties the table but for the few tokens in `kept`, which are renumbered in place. */
void tokenizer_forget(struct tokenizer *tokenizer, uint32_t *kept, size_t kept_count);

/* Every token so far is below this. */
uint32_t tokenizer_token_limit(const struct tokenizer *tokenizer);
/* The word that a token counts as; a marker's text for a marker.
 * Valid until the next read or forget, and followed by at least 16 readable bytes. */
struct text tokenizer_word(const struct tokenizer *tokenizer, uint32_t token);
/* The same word, normalized in every way but letter case. Several tokens may share a spelling. */
struct text tokenizer_spelling(const struct tokenizer *tokenizer, uint32_t token);
/* For a loop that asks for tokens in no order, and will come to `near` and later to `far`. Any
 * numbers are safe. */
void tokenizer_prefetch_words(const struct tokenizer *tokenizer, uint32_t near, uint32_t far);

#endif
