/* From the way a text writes a word to the word that it counts as under `words`. */
#ifndef LIB_TEXT_FOLD_H
#define LIB_TEXT_FOLD_H

#include "lib/text/characters.h"

enum {
    WORD_MAX_CHARACTERS = 47,
    /* NFC joins at most four characters into one, so a longer run is no word in any form. */
    RUN_MAX_CHARACTERS = 4 * WORD_MAX_CHARACTERS,
    RUN_MAX_BYTES = RUN_MAX_CHARACTERS * UTF8_MAX_BYTES,
};

struct folded {
    struct text spelling; /* in NFC, with each character as it is read and none that vanishes */
    struct text word;     /* the same in lower case */
    char spelling_bytes[RUN_MAX_BYTES], word_bytes[RUN_MAX_BYTES];
};

/* False if the text has invalid bytes or is too long for a word. The results may point into it. */
bool spillgram_fold_word(struct text_source *source, struct text written, struct folded *folded);
/* Only the spelling, of up to RUN_MAX_CHARACTERS; empty for more. */
struct text spillgram_fold_spelling(struct text_source *source, struct text written,
                                    char bytes[RUN_MAX_BYTES]);
/* A folded word with capitals for its first `count` characters. */
struct text spillgram_fold_capitalize(const struct text_source *source, struct text word,
                                      size_t count, char bytes[RUN_MAX_BYTES]);

/* A word in the two forms by which a language's lists may hold it. Either may be empty. */
struct list_key {
    char lower[LISTED_MAX_BYTES + 1], capitalized[LISTED_MAX_BYTES + UTF8_MAX_BYTES];
    bool is_initial;
};

struct list_key spillgram_list_key(struct text_source *source, struct text written);

static inline bool list_key_is_in(const struct list_key *key, const char *list)
{
    return spillgram_list_has(list, key->lower) || spillgram_list_has(list, key->capitalized);
}

#endif
