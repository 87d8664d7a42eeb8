/* --presage: the SQLite database of Presage's n-gram predictor, with the counts of up to three
 * words. A model without counts gives those that a long text of its own would have. */
#ifndef SCORER_EXPORT_KEYBOARD_PRESAGE_H
#define SCORER_EXPORT_KEYBOARD_PRESAGE_H

#include "scorer/export/keyboard/listed_words.h"

struct presage_settings {
    struct listing_flags listing;
    struct string_list shards; /* with a vocabulary */
    uint64_t order;            /* of those shards */
    const char *path;
};

void presage_write(const struct presage_settings *settings);

#endif
