/* Everything that decides how a text becomes words. A model records it, and reads its queries by
 * it.
 *
 * The string form is the tokenizer's name, then its rules' version if that is above 1, then what
 * differs from the default, in this order: `words-2,locale=fr,case=keep,emoji`. So the bare names
 * `words`, `whitespace` and `legacy`, which models of format 1 hold, mean the first rules. */
#ifndef LIB_TEXT_SETTINGS_H
#define LIB_TEXT_SETTINGS_H

#include "lib/base/bytes.h"

enum tokenizer_kind {
    TOKENIZER_WORDS,
    TOKENIZER_WHITESPACE,
    TOKENIZER_LEGACY,
};

enum {
    TEXT_RULES_FIRST = 1,
    TEXT_RULES_NEWEST = 2, /* `legacy` has only the first */
    TEXT_LOCALE_BYTES = 9,
    TEXT_SETTINGS_BYTES = 48, /* holds any string form and its NUL */
};

/* The last three are set only under `words`, from its second rules on. */
struct text_settings {
    enum tokenizer_kind kind;
    unsigned rules;
    char locale[TEXT_LOCALE_BYTES]; /* the language alone, in lower case; "" for none */
    bool keep_case, emoji;
};

/* A tokenizer with its newest rules, and nothing else set. */
struct text_settings spillgram_text_settings_newest(enum tokenizer_kind kind);
/* False unless the string is exactly a form that this version writes. */
bool spillgram_text_settings_parse(struct text string, struct text_settings *settings);
/* Returns `string`. */
char *spillgram_text_settings_format(const struct text_settings *settings,
                                     char string[TEXT_SETTINGS_BYTES]);
bool spillgram_text_settings_equal(const struct text_settings *a, const struct text_settings *b);
const char *spillgram_tokenizer_kind_name(enum tokenizer_kind kind);

#endif
