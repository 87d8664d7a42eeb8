/* --combined: the word list that Android keyboards compile, commonest word first. Each word has
 * its usual spelling, its frequency, and its best followers among the model's bigrams. */
#ifndef SCORER_EXPORT_KEYBOARD_COMBINED_H
#define SCORER_EXPORT_KEYBOARD_COMBINED_H

#include "scorer/export/export_file.h"
#include "scorer/export/keyboard/listed_words.h"

struct combined_settings {
    struct listing_flags listing; /* of a description */
    struct export_file file;
    const char *locale;
    uint64_t max_followers, date;
};

void combined_write(const struct combined_settings *settings);

#endif
