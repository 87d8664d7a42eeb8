/* The `f` of an Android word list: of each word, and of the bigrams that are worth their room. The
 * constants were tuned in HeliBoard's engine; docs/keyboards.md has the figures. */
#ifndef SCORER_EXPORT_KEYBOARD_FREQUENCIES_H
#define SCORER_EXPORT_KEYBOARD_FREQUENCIES_H

#include "scorer/export/keyboard/listed_words.h"

enum {
    LEAST_FREQUENCY = 1 /* older engines take 0 for an offensive word */
};

uint8_t frequency_of_word(const struct listed_words *words, word_id word);

struct bigram {
    word_id word;
    uint8_t frequency;
};

struct bigram_limits {
    uint64_t max_followers; /* of one word */
    uint64_t max_bigrams;   /* in all; the commonest pairs stay */
};

/* Opening reads the model's bigrams once, to see which stay. Memory: that of a walk. */
struct bigram_chooser;

struct bigram_chooser *bigram_chooser_open(const struct listed_words *words,
                                           struct bigram_limits limits);
/* Call it for every known word, by rising id. Returns the number of its bigrams, which come best
 * first and are valid until the next call. */
size_t bigram_chooser_next(struct bigram_chooser *chooser, word_id word,
                           const struct bigram **bigrams);
void bigram_chooser_close(struct bigram_chooser *chooser);

#endif
