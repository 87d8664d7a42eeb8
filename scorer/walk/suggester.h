/* The exact top K of the whole vocabulary after a context of a walk.
 *
 * A word that never followed the context has the back-off weight times its probability after the
 * next shorter context. So the top K lie among the context's own followers and the shorter
 * context's top K, a list that is made once and serves all the contexts that back off to it. */
#ifndef SCORER_WALK_SUGGESTER_H
#define SCORER_WALK_SUGGESTER_H

#include "lib/model/ranking.h"
#include "scorer/walk/context_walk.h"

/* A context's list, and which context it was made for. */
struct suggestions {
    struct ranking ranking;
    uint64_t serial;
};

struct suggester {
    const uint64_t *barred; /* a bit set of the words that are never suggested */
    uint64_t *listed;       /* empty between calls */
    struct ranked_word *unseen;
    bool is_legacy;
    struct suggestions lists[MAX_ORDER + 1][COUNT_KINDS]; /* by order */
};

/* A bit set of the markers, to which more words may be added; release it with free(). */
uint64_t *suggester_barred_markers(const struct vocabulary *vocabulary);

size_t suggester_memory_bytes(const struct merged_model *model, size_t limit);
void suggester_open(struct suggester *suggester, const struct merged_model *model, size_t limit,
                    const uint64_t *barred);
void suggester_close(struct suggester *suggester);

/* With RAW_COUNTS, the list in the model of the context's own order: what the JSON holds. With
 * ADJUSTED_COUNTS, the list that longer contexts back off to. Valid as long as the context. */
const struct ranking *suggester_rank(struct suggester *suggester, struct context *context,
                                     enum count_kind kind);

#endif
