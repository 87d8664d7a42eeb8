/* --vocab and --exclude-words for a model that has no counts to estimate from again.
 *
 * N-grams with a word that goes are dropped. In each context, the probability of the words outside
 * the vocabulary goes to <unk>, and that of excluded words to the back-off weight. A listed word
 * that the model lacks becomes as likely as its rarest. */
#ifndef SCORER_MIX_TRIM_H
#define SCORER_MIX_TRIM_H

#include "common/backoff/description.h"

struct trim_settings {
    const struct description *model;
    const struct vocabulary *chosen; /* the model's own, where the vocabulary stays open */
    const uint64_t *excluded;        /* a bit set of chosen words, or NULL */
    const char *prefix;
    size_t part; /* the one to write; part 0 has the words too */
    size_t memory_bytes;
};

void trim_write(const struct trim_settings *settings);

#endif
