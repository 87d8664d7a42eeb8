/* The words that a keyboard's file lists, and the flags that choose them. Memory: two bits a word.
 */
#ifndef SCORER_EXPORT_KEYBOARD_LISTED_WORDS_H
#define SCORER_EXPORT_KEYBOARD_LISTED_WORDS_H

#include "common/options.h"
#include "common/text/word_list.h"
#include "scorer/describe_counts.h"

struct listing_flags {
    const char *description, *vocabulary; /* one or the other */
    struct string_list excluded, offensive, thresholds;
    uint64_t max_words; /* 0 for all */
    uint64_t memory_bytes;
};

// clang-format off
#define LISTING_DEFAULTS {.memory_bytes = DEFAULT_TASK_MEMORY}

#define LISTING_OPTIONS(flags) \
    {"--description PREFIX", OPTION_TEXT, &(flags).description, OPTIONAL, "of a back-off model"}, \
    {"--vocabulary FILE", OPTION_TEXT, &(flags).vocabulary, OPTIONAL, "of counts, in its place"}, \
    {"--excluded FILE", OPTION_LIST, &(flags).excluded, OPTIONAL, "from find-excluded"}, \
    {"--offensive FILE", OPTION_LIST, &(flags).offensive, OPTIONAL, "from find-excluded"}, \
    {"--prune T...", OPTION_LIST, &(flags).thresholds, OPTIONAL, "count cut-offs by order"}, \
    {"--max-words N", OPTION_NUMBER, &(flags).max_words, OPTIONAL, "keep only the commonest"}, \
    {"--memory SIZE", OPTION_SIZE, &(flags).memory_bytes, OPTIONAL, "this task's share (512M)"}
// clang-format on

struct listed_words {
    struct description model; /* of counts, it has only its vocabulary */
    bool has_model;
    struct cutoffs cutoffs;
    uint64_t total; /* of the counts of all words but the markers */
    /* Bit sets. An offensive word is in a file only where that can flag it, and is not `listed`. */
    uint64_t *listed, *offensive;
    struct word_list unseen_offensive; /* those that the vocabulary lacks */
};

typedef bool word_test(struct text spelling);

struct listed_words listed_words_open(const struct listing_flags *flags, word_test *can_hold);
void listed_words_close(struct listed_words *words);

/* Listed or offensive. */
bool listed_words_is_known(const struct listed_words *words, word_id word);

/* For a file of counts. A model's are scaled to a text of a billion words. None is 0. */
uint64_t listed_words_count(const struct listed_words *words, word_id word);

#endif
