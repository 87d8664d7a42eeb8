/* Finds a vocabulary's words by hash, for a program that looks up every word of a big file. */
#ifndef COMMON_BACKOFF_WORD_INDEX_H
#define COMMON_BACKOFF_WORD_INDEX_H

#include "common/checksum.h"
#include "common/memory.h"
#include "common/model/vocabulary.h"

enum {
    WORD_INDEX_BYTES_PER_WORD = 16 /* at most */
};

struct word_index {
    const struct vocabulary *vocabulary;
    word_id *ids; /* for the caller to free() */
    size_t mask;
};

/* Where the word's id is, or else NO_WORD. */
ALWAYS_INLINE word_id *word_index_place(const struct word_index *index, struct text word)
{
    size_t place = checksum_bytes(word.bytes, word.length, 0) & index->mask;
    while (index->ids[place] != NO_WORD &&
           !text_equal(word, vocabulary_word(index->vocabulary, index->ids[place])))
        place = (place + 1) & index->mask;
    return &index->ids[place];
}

static inline struct word_index word_index_create(const struct vocabulary *vocabulary)
{
    const size_t places = (size_t)2 << vocabulary->word_bits;
    struct word_index index = {vocabulary, allocate(places, sizeof(word_id)), places - 1};
    for (word_id id = 1; id <= vocabulary->size; id++)
        *word_index_place(&index, vocabulary_word(vocabulary, id)) = id;
    return index;
}

#endif
