/* What it is worth to keep an n-gram, in nats of the text's likelihood.
 * docs/internals/pruning.md has the formulae. */
#ifndef SCORER_PRUNE_GAINS_H
#define SCORER_PRUNE_GAINS_H

#include "scorer/prune/source.h"

enum {
    SUGGESTIONS_SHOWN = 3
};

struct gain_rules {
    const struct prune_source *source;
    /* A small pack suggests words, and its n-grams differ in size. */
    bool is_for_small_pack;
    struct best_follower {
        word_id word;
        double count;
    } best[MAX_ORDER][SUGGESTIONS_SHOWN]; /* of the entered contexts, by length */
};

/* Call it on entering every context of a walk. Sets each follower's `gain`, but not at the root. */
void gains_set(struct gain_rules *rules, struct tree_context *context);

#endif
