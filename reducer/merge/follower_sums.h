/* Adds up the followers of one context as they arrive in any order, and gives them back in word
 * order. A two-level bit set finds the words in order without sorting them. */
#ifndef REDUCER_MERGE_FOLLOWER_SUMS_H
#define REDUCER_MERGE_FOLLOWER_SUMS_H

#include "common/bit_set.h"
#include "common/grams/gram.h"

struct follower_sum {
    uint64_t count;
    uint64_t adjusted;
};

struct follower_sums {
    struct follower_sum *sums; /* in order of arrival; zero from `count` on */
    word_id *words;            /* in order of arrival, until they are sorted */
    size_t count, capacity;
    uint32_t *places;   /* by word id: where its sum is, if it is present */
    uint64_t *present;  /* by word id */
    uint64_t *occupied; /* by element of `present`: whether that has any bit */
    word_id last_word;
};

enum {
    FOLLOWER_SUM_BYTES = sizeof(struct follower_sum) + sizeof(word_id)
};

/* What it needs besides FOLLOWER_SUM_BYTES for each follower. */
size_t follower_sums_fixed_bytes(word_id last_word);
struct follower_sums follower_sums_create(word_id last_word, size_t capacity);
void follower_sums_free(struct follower_sums *sums);

/* There must be room for a new word. Whether the word is new cannot be predicted, so no branch
 * depends on it. */
ALWAYS_INLINE void follower_sums_add(struct follower_sums *sums, word_id word, uint64_t count,
                                     uint64_t adjusted)
{
    uint32_t is_old = bit_set_has(sums->present, word), next = (uint32_t)sums->count;
    uint32_t place = next + ((sums->places[word] - next) & -is_old);
    sums->places[word] = place;
    sums->words[next] = word;
    sums->count += !is_old;
    bit_set_add(sums->present, word);
    sums->sums[place].count += count;
    sums->sums[place].adjusted += adjusted;
}

/* Sorts `words`. The caller then takes each of them, and sets `count` to 0. */
void follower_sums_sort(struct follower_sums *sums);

static inline struct follower_sum follower_sums_take(struct follower_sums *sums, word_id word)
{
    struct follower_sum *place = &sums->sums[sums->places[word]], sum = *place;
    *place = (struct follower_sum){0, 0};
    sums->present[word / 64] = 0;
    return sum;
}

#endif
