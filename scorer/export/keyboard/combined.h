/* --combined: the word list that Android keyboards compile, commonest word first. Each word has
 * its usual spelling, its frequency, and its best followers among the model's bigrams. */
#ifndef SCORER_EXPORT_KEYBOARD_COMBINED_H
#define SCORER_EXPORT_KEYBOARD_COMBINED_H

#include "scorer/export/export_file.h"
#include "scorer/export/keyboard/frequencies.h"

struct combined_settings {
    struct listing_flags listing; /* of a description */
    struct export_file file;
    const char *locale;
    struct bigram_limits limits;
    uint64_t date;
};

void combined_write(const struct combined_settings *settings);

#endif
