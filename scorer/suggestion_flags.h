/* The flags that decide what is suggested, for the programs that score and export. */
#ifndef SCORER_SUGGESTION_FLAGS_H
#define SCORER_SUGGESTION_FLAGS_H

#include "common/model/vocabulary.h"
#include "common/options.h"

struct suggestion_flags {
    uint64_t max_followers, min_bigram_count, min_ngram_count;
    bool usual_case;
    const char *excluded_path, *offensive_path; /* may be NULL */
};

// clang-format off
#define SUGGESTION_DEFAULTS {.max_followers = 10, .min_bigram_count = 2, .min_ngram_count = 3}

/* Rows for a program's table of options. */
#define SUGGESTION_OPTIONS(flags) \
    {"--max-followers K", OPTION_NUMBER, &(flags).max_followers, OPTIONAL, "for a context (10)"}, \
    {"--min-bigram-count N", OPTION_NUMBER, &(flags).min_bigram_count, OPTIONAL, \
     "least support of a one-word context (2)"}, \
    {"--min-ngram-count N", OPTION_NUMBER, &(flags).min_ngram_count, OPTIONAL, \
     "least support of a longer context (3)"}, \
    {"--usual-case", OPTION_FLAG, &(flags).usual_case, OPTIONAL, \
     "followers are spelled as the corpus mostly does"}, \
    {"--excluded FILE", OPTION_TEXT, &(flags).excluded_path, OPTIONAL, "from find-excluded"}, \
    {"--offensive FILE", OPTION_TEXT, &(flags).offensive_path, OPTIONAL, "from find-excluded"}
// clang-format on

void suggestion_flags_check(const struct suggestion_flags *flags);
/* A bit set of the markers and the excluded and offensive words; release it with free(). */
uint64_t *suggestion_flags_barred_words(const struct suggestion_flags *flags,
                                        const struct vocabulary *vocabulary);

#endif
