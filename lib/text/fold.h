/* From the way a text writes a word to the word that it counts as under `words`. */
#ifndef LIB_TEXT_FOLD_H
#define LIB_TEXT_FOLD_H

#include "common/utf8.h"

enum {
    WORD_MAX_CHARACTERS = 47,
    /* NFC joins at most four characters into one, so a longer run is no word in any form. */
    RUN_MAX_CHARACTERS = 4 * WORD_MAX_CHARACTERS,
    RUN_MAX_BYTES = RUN_MAX_CHARACTERS * UTF8_MAX_BYTES,
};

struct folded {
    struct text spelling; /* in NFC, with straight apostrophes and no soft hyphens */
    struct text word;     /* the same in lower case */
    char spelling_bytes[RUN_MAX_BYTES], word_bytes[RUN_MAX_BYTES];
};

/* False if the text has invalid bytes or is too long for a word. The results may point into it. */
bool fold_word(struct text written, struct folded *folded);
/* Changes only A to Z, in at most RUN_MAX_BYTES. */
void fold_ascii(struct text written, struct folded *folded);

#endif
