/* The first step of reconciling: the runs' word lists in, the vocabulary and the word maps out. */
#ifndef REDUCER_MERGE_MERGE_VOCABULARY_H
#define REDUCER_MERGE_MERGE_VOCABULARY_H

#include "common/options.h"

struct merge_vocabulary_settings {
    struct string_list word_files; /* one for each chunk, in the input's order */
    const char *vocabulary_path;
    const char *maps_path, *chosen_path; /* either may be NULL */
    uint64_t memory_bytes;
};

void merge_vocabulary(const struct merge_vocabulary_settings *settings);

#endif
