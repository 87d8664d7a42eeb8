/* Writes a part of a description whose followers' probabilities are given, and sets each back-off
 * weight so that its context sums to 1. Contexts come in the order of a walk, and one of each
 * length stays open, for the longer ones to look up. The open context of length 0 has every word.
 */
#ifndef SCORER_MIX_OPEN_CONTEXTS_H
#define SCORER_MIX_OPEN_CONTEXTS_H

#include "common/backoff/contexts.h"

struct open_context {
    struct backoff_context context; /* with room for every word as a follower */
    uint32_t *places;               /* by word id: where it is among the followers, if it is */
};

struct open_contexts {
    struct open_context by_length[MAX_ORDER];
    struct context_writer *writer;
    unsigned order;
    word_id word_count;
    bool is_only_rounded; /* so the followers share the correction with the weight */
};

/* The caller then sets the probabilities at length 0. Fails if the tables cannot fit in memory
 * beside `other_bytes`. */
void open_contexts_create(struct open_contexts *open, unsigned order, word_id word_count,
                          size_t other_bytes, size_t memory_bytes);
/* Scales the probabilities at length 0 so that they sum to 1. */
void open_contexts_normalize_words(struct open_contexts *open);
void open_contexts_begin_part(struct open_contexts *open, const char *prefix, size_t part);
/* Its words and followers must be set, and each of those must follow the next shorter context. Its
 * weight is an estimate, which stays if the sum is 1 with it but for rounding. */
void open_contexts_put(struct open_contexts *open, unsigned length);
void open_contexts_commit(struct open_contexts *open);

static inline struct backoff_follower *open_contexts_word(struct open_contexts *open, word_id word)
{
    return &open->by_length[0].context.followers[word - 1];
}

#endif
