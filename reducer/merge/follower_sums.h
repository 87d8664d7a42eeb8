/* Adds up the followers of one context as they arrive in any order, and gives them back in word
 * order. A two-level bit set finds the words in order without sorting them. */
#ifndef REDUCER_MERGE_FOLLOWER_SUMS_H
#define REDUCER_MERGE_FOLLOWER_SUMS_H

#include "common/bit_set.h"
#include "common/grams/gram.h"

struct __attribute__((packed, aligned(4))) follower_sum {
    uint64_t count;
    uint32_t words_before; /* distinct ones */
};

struct follower_sums {
    struct follower_sum *sums; /* by word id; zero for a word that is not in `words` */
    word_id *words;            /* in order of arrival, until they are sorted */
    size_t count;
    uint64_t *present;  /* by word id; this and the next are empty except while sorting */
    uint64_t *occupied; /* by element of `present`: whether that has any bit */
    word_id last_word;
};

size_t follower_sums_memory_bytes(word_id last_word);
struct follower_sums follower_sums_create(word_id last_word);
void follower_sums_free(struct follower_sums *sums);

static inline void follower_sums_prefetch(const struct follower_sums *sums, word_id word)
{
    __builtin_prefetch(&sums->sums[word], 1);
}

/* Whether the word is new cannot be predicted, so no branch depends on it. */
ALWAYS_INLINE void follower_sums_add(struct follower_sums *sums, word_id word, uint64_t count,
                                     bool has_word_before)
{
    struct follower_sum *sum = &sums->sums[word];
    sums->words[sums->count] = word;
    sums->count += sum->count == 0;
    sum->count += count;
    sum->words_before += has_word_before;
}

/* Sorts `words`. The caller then takes each of them, and sets `count` to 0. */
void follower_sums_sort(struct follower_sums *sums);

static inline struct follower_sum follower_sums_take(struct follower_sums *sums, word_id word)
{
    struct follower_sum sum = sums->sums[word];
    sums->sums[word] = (struct follower_sum){0, 0};
    return sum;
}

#endif
