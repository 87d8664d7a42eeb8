/* The first step of reconciling: the runs' word lists in, the vocabulary and the word maps out. */
#ifndef REDUCER_MERGE_MERGE_VOCABULARY_H
#define REDUCER_MERGE_MERGE_VOCABULARY_H

#include "common/options.h"

struct merge_vocabulary_settings {
    struct string_list word_files; /* one for each chunk, in the input's order */
    const char *vocabulary_path;
    const char *maps_path, *chosen_path; /* either may be NULL */
    uint64_t memory_bytes;
    uint64_t part, part_count; /* with 0 parts, it merges all words and reports on them */
};

// clang-format off
#define MERGE_VOCABULARY_OPTIONS(settings) \
    {"--words FILE...", OPTION_LIST, &(settings).word_files, REQUIRED, \
     "from count, in the input's order"}, \
    {"--vocabulary FILE", OPTION_TEXT, &(settings).vocabulary_path, REQUIRED, "to write"}, \
    {"--maps FILE", OPTION_TEXT, &(settings).maps_path, OPTIONAL, \
     "to write, for reconcile; a survey has none"}, \
    {"--chosen FILE", OPTION_TEXT, &(settings).chosen_path, OPTIONAL, \
     "from choose-vocabulary; its words get an id, seen or not"}
// clang-format on

void merge_vocabulary(const struct merge_vocabulary_settings *settings);
/* Gives the files that merging all words at once would. */
void join_vocabulary(const struct merge_vocabulary_settings *settings,
                     const struct string_list *part_paths);

#endif
