#include "reducer/merge/follower_sums.h"

#include <stdlib.h>

enum {
    INSERTION_SORT_LIMIT = 12
};

size_t follower_sums_memory_bytes(word_id last_word)
{
    return last_word * (sizeof(struct follower_sum) + sizeof(word_id)) + last_word / 7;
}

struct follower_sums follower_sums_create(word_id last_word)
{
    return (struct follower_sums){.sums =
                                      pages_allocate((last_word + 1) * sizeof(struct follower_sum)),
                                  .words = allocate(last_word + 1, sizeof(word_id)),
                                  .present = bit_set_create(last_word),
                                  .occupied = bit_set_create(last_word / 64),
                                  .last_word = last_word};
}

void follower_sums_free(struct follower_sums *sums)
{
    pages_free(sums->sums, (sums->last_word + 1) * sizeof *sums->sums);
    free(sums->words);
    free(sums->present);
    free(sums->occupied);
}

static void insertion_sort(word_id *words, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        word_id word = words[i];
        size_t place = i;
        for (; place > 0 && words[place - 1] > word; place--)
            words[place] = words[place - 1];
        words[place] = word;
    }
}

static void list_present_words(struct follower_sums *sums)
{
    for (size_t i = 0; i < sums->count; i++) {
        bit_set_add(sums->present, sums->words[i]);
        bit_set_add(sums->occupied, sums->words[i] / 64);
    }
    word_id *next = sums->words;
    for (size_t group = 0; next < sums->words + sums->count; group++) {
        for (uint64_t elements = sums->occupied[group]; elements; elements &= elements - 1) {
            size_t element = group * 64 + (size_t)__builtin_ctzll(elements);
            for (uint64_t bits = sums->present[element]; bits; bits &= bits - 1)
                *next++ = (word_id)(element * 64 + (size_t)__builtin_ctzll(bits));
            sums->present[element] = 0;
        }
        sums->occupied[group] = 0;
    }
}

void follower_sums_sort(struct follower_sums *sums)
{
    if (sums->count <= INSERTION_SORT_LIMIT)
        insertion_sort(sums->words, sums->count);
    else
        list_present_words(sums);
}
