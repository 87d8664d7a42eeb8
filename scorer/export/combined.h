/* --combined: the word list that Android keyboards compile, commonest word first. Each word has
 * its usual spelling, its frequency, and its best followers in the bigram model. */
#ifndef SCORER_EXPORT_COMBINED_H
#define SCORER_EXPORT_COMBINED_H

#include "common/model/merged_model.h"
#include "scorer/suggestion_flags.h"

struct combined_settings {
    struct merged_model_flags model;
    struct suggestion_flags suggestions;
    const char *locale, *path;
    uint64_t max_words; /* 0 for all */
    uint64_t date;
    bool gzip;
};

void combined_write(const struct combined_settings *settings);

#endif
