/* Sorts words by falling count, and then by id, in bounded memory. */
#ifndef SCORER_EXPORT_KEYBOARD_BY_COUNT_H
#define SCORER_EXPORT_KEYBOARD_BY_COUNT_H

#include "common/grams/gram_sorter.h"
#include "common/model/vocabulary.h"

static inline struct gram_sorter by_count_sorter(const char *scratch_prefix, size_t memory_bytes)
{
    /* A count takes the room of two word ids. */
    return gram_sorter_create_scratch(scratch_prefix, (struct gram_shape){3, MAX_WORD_BITS, true},
                                      memory_bytes / 4);
}

static inline void by_count_add(struct gram_sorter *sorter, word_id word, uint64_t count,
                                const uint8_t *payload, size_t payload_bytes)
{
    const gram_key key = gram_key_add_word(MAX_COUNT - count, word, MAX_WORD_BITS);
    gram_sorter_add(sorter, (struct gram){.pivot = 1, .rest = key, .count = payload_bytes},
                    payload);
}

static inline word_id by_count_word(const struct gram *sorted)
{
    return gram_key_last_word(sorted->rest, MAX_WORD_BITS);
}

#endif
