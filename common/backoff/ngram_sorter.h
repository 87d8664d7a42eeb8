/* Sorts rows of up to MAX_ORDER word ids, each with eight bytes of its own, in bounded
 * memory. Unlike common/grams it takes any vocabulary at any order, as files from elsewhere need,
 * and keeps equal rows apart. Add all rows, then read them back. */
#ifndef COMMON_BACKOFF_NGRAM_SORTER_H
#define COMMON_BACKOFF_NGRAM_SORTER_H

#include "common/backoff/description.h"

struct sorted_row {
    word_id ids[MAX_ORDER];
    uint64_t value;
};

struct ngram_sorter;

/* What outgrows `memory_bytes` goes to scratch files named after the prefix. */
struct ngram_sorter *ngram_sorter_create(unsigned length, unsigned word_bits, size_t memory_bytes,
                                         const char *scratch_prefix);
void ngram_sorter_add(struct ngram_sorter *sorter, const word_id *ids, uint64_t value);
/* NULL at the end. Valid until the next call. Equal rows come in the order of their adding. */
const struct sorted_row *ngram_sorter_next(struct ngram_sorter *sorter);
void ngram_sorter_free(struct ngram_sorter *sorter);

static inline uint32_t float_bits(float number)
{
    return load_u32(&number);
}

static inline float float_of_bits(uint64_t bits)
{
    float number;
    store_u32(&number, (uint32_t)bits);
    return number;
}

#endif
