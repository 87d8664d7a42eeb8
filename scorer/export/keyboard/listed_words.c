#include "scorer/export/keyboard/listed_words.h"

#include "common/bit_set.h"
#include "scorer/excluded_words.h"

#include <stdlib.h>

/* Their sum then fits the 32-bit numbers of keyboards. */
static const double TOKENS_OF_A_MODEL = 1e9;

static uint64_t count_listed_at_least(const struct listed_words *words, uint64_t least_count)
{
    const struct vocabulary *vocabulary = &words->model.vocabulary;
    uint64_t found = 0;
    for (word_id word = 1; word <= vocabulary->size; word++)
        found +=
            bit_set_has(words->listed, word) && vocabulary_count(vocabulary, word) >= least_count;
    return found;
}

/* Bisects for the count at which the list is full, which takes no memory. Ties go by byte order. */
static void keep_commonest(struct listed_words *words, uint64_t max_words)
{
    uint64_t too_low = 0, fits = words->total + 1;
    while (fits - too_low > 1) {
        uint64_t middle = too_low + (fits - too_low) / 2;
        *(count_listed_at_least(words, middle) <= max_words ? &fits : &too_low) = middle;
    }
    uint64_t places_left = max_words - count_listed_at_least(words, fits);
    for (word_id word = 1; word <= words->model.vocabulary.size; word++) {
        uint64_t count = vocabulary_count(&words->model.vocabulary, word);
        if (count >= fits || !bit_set_has(words->listed, word))
            continue;
        if (count == too_low && places_left > 0)
            places_left--;
        else
            bit_set_remove(words->listed, word);
    }
}

static void sort_out_words(struct listed_words *words, const struct word_list *excluded,
                           const struct word_list *offensive, word_test *can_hold)
{
    const struct vocabulary *vocabulary = &words->model.vocabulary;
    for (word_id id = 1; id <= vocabulary->size; id++) {
        if (vocabulary_is_marker(vocabulary, id))
            continue;
        words->total += vocabulary_count(vocabulary, id);
        const struct text word = vocabulary_word(vocabulary, id);
        if (word_list_has(excluded, word) || !can_hold(vocabulary_spelling(vocabulary, id)))
            continue;
        if (word_list_has(offensive, word) ||
            (words->has_model && words->model.flags[id] & WORD_OFFENSIVE))
            bit_set_add(words->offensive, id);
        else if (cutoffs_keep_word(&words->cutoffs, vocabulary, id))
            bit_set_add(words->listed, id);
    }
}

static struct word_list keep_unseen(struct word_list list, const struct vocabulary *vocabulary,
                                    const struct word_list *excluded, word_test *can_hold)
{
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        const struct text word = list.words[i];
        if (vocabulary_find(vocabulary, word) == NO_WORD && !word_list_has(excluded, word) &&
            can_hold(word))
            list.words[kept++] = word;
        else
            free((char *)word.bytes);
    }
    list.count = kept;
    return list;
}

struct listed_words listed_words_open(const struct listing_flags *flags, word_test *can_hold)
{
    if (!flags->description == !flags->vocabulary)
        fail_usage("give either --description or --vocabulary");
    struct listed_words words = {.has_model = flags->description,
                                 .cutoffs = cutoffs_parse(flags->thresholds)};
    if (words.has_model)
        words.model = description_open(flags->description);
    else
        words.model.vocabulary = vocabulary_open(flags->vocabulary);
    const struct vocabulary *vocabulary = &words.model.vocabulary;
    words.listed = bit_set_create(vocabulary->size);
    words.offensive = bit_set_create(vocabulary->size);
    struct word_list excluded = excluded_words_list(flags->excluded);
    const struct word_list offensive = excluded_words_list(flags->offensive);
    sort_out_words(&words, &excluded, &offensive, can_hold);
    words.unseen_offensive = keep_unseen(offensive, vocabulary, &excluded, can_hold);
    word_list_free(&excluded);
    if (flags->max_words)
        keep_commonest(&words, flags->max_words);
    return words;
}

void listed_words_close(struct listed_words *words)
{
    word_list_free(&words->unseen_offensive);
    free(words->offensive);
    free(words->listed);
    if (words->has_model)
        description_close(&words->model);
    else
        vocabulary_close(&words->model.vocabulary);
}

bool listed_words_is_known(const struct listed_words *words, word_id word)
{
    return bit_set_has(words->listed, word) || bit_set_has(words->offensive, word);
}

uint64_t listed_words_count(const struct listed_words *words, word_id word)
{
    const uint64_t count = vocabulary_count(&words->model.vocabulary, word);
    if (count == 0 || !words->has_model)
        return max_u64(count, 1);
    return max_u64((uint64_t)((double)count / (double)words->total * TOKENS_OF_A_MODEL + 0.5), 1);
}
