/* One order of a description as the lines of an ARPA file: each n-gram with its probability, and
 * its back-off weight as a context. That takes a sort, which contexts.h does not. */
#ifndef COMMON_BACKOFF_NGRAMS_H
#define COMMON_BACKOFF_NGRAMS_H

#include "common/backoff/description.h"

/* How w1 w2 w3 w4 is sorted. */
enum ngram_sequence {
    IN_CONTEXT_ORDER, /* by w3 w2 w1 w4; the cheapest */
    IN_TEXT_ORDER,    /* by w1 w2 w3 w4 */
};

struct backoff_ngram {
    word_id words[MAX_ORDER]; /* as in the text, whatever the sequence */
    float probability;
    float weight; /* 1 for an n-gram that is no context */
    bool is_context;
};

struct ngram_reader;

/* For any order from 1. What outgrows `memory_bytes` goes to files named after `scratch_prefix`. */
struct ngram_reader *ngram_reader_open(const struct description *description, unsigned order,
                                       enum ngram_sequence sequence, size_t memory_bytes,
                                       const char *scratch_prefix);
/* NULL at the end. Valid until the next call. */
const struct backoff_ngram *ngram_reader_next(struct ngram_reader *reader);
void ngram_reader_close(struct ngram_reader *reader);

#endif
