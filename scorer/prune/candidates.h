/* The first stage of pruning: gives each n-gram that might be kept the priority of its own gain.
 *
 * Writes the count tree PREFIX.tree, in one file, and the histogram PREFIX.priorities. */
#ifndef SCORER_PRUNE_CANDIDATES_H
#define SCORER_PRUNE_CANDIDATES_H

#include "scorer/describe_counts.h"
#include "scorer/prune/source.h"

enum word_rule {
    WORDS_ALL,      /* whatever the budget */
    WORDS_IF_ROOM,  /* all, or else as WORDS_BY_COUNT with a warning */
    WORDS_BY_COUNT, /* words compete with the n-grams, and take their n-grams with them */
};

struct candidate_settings {
    uint64_t most_ngrams; /* that will be kept, words included */
    enum word_rule word_rule;
    struct cutoffs cutoffs;
    bool is_for_small_pack;
    bool writes_words; /* of the parts of one tree, one must */
    const char *prefix;
};

void candidates_from_shards(const struct prune_source *source, struct string_list shards,
                            const struct candidate_settings *settings);
/* From the files of expected_counts.h. */
void candidates_from_tree(const struct prune_source *source, const struct string_list *tree,
                          const struct candidate_settings *settings);

#endif
