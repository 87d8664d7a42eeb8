/* --combined: the word list that Android keyboards compile, commonest word first. Each word has
 * its usual spelling, its frequency, and its best followers among the model's bigrams. */
#ifndef SCORER_EXPORT_COMBINED_H
#define SCORER_EXPORT_COMBINED_H

#include "scorer/export/export_file.h"
#include "scorer/suggestion_flags.h"

struct combined_settings {
    struct export_file file;
    struct suggestion_flags suggestions;
    const char *description, *locale;
    uint64_t max_words; /* 0 for all */
    uint64_t date, memory_bytes;
};

void combined_write(const struct combined_settings *settings);

#endif
