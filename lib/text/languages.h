/* What `words` knows of each language, as data. */
#ifndef LIB_TEXT_LANGUAGES_H
#define LIB_TEXT_LANGUAGES_H

#include "lib/base/bytes.h"

enum {
    LISTED_MAX_BYTES = 20, /* of one entry */
    LANGUAGE_MAX_REPLACEMENTS = 4,
};

struct replacement {
    int32_t written, read;
};

/* A list has spaces between its entries. An entry in lower case matches in any case, and one with
 * a capital matches only a word that begins with a capital. */
struct language {
    const char *locales;        /* ISO 639 codes */
    const char *titles;         /* a stop after one ends nothing */
    const char *abbreviations;  /* like initials, they end a sentence only before an opening word */
    const char *opening_words;  /* words that have a capital only when they open a sentence */
    const char *before_numbers; /* a stop after one ends nothing before a digit */
    const char *elisions;       /* words that keep an apostrophe at their edge */
    struct replacement replacements[LANGUAGE_MAX_REPLACEMENTS];
    bool has_dotless_i;     /* I is the capital of ı */
    bool has_ordinal_stops; /* "14." means "14th" */
    bool has_stress_marks;  /* over Cyrillic vowels, and no part of the spelling */
    bool is_unspaced;       /* a dictionary must find the words */
};

/* Its titles and abbreviations hold in every language. */
extern const struct language spillgram_any_language;

/* English for no locale, and no rules of its own for a locale that has no row. */
const struct language *spillgram_language_of(const char *locale);
/* The list may be NULL. */
bool spillgram_list_has(const char *list, const char *entry);

#endif
