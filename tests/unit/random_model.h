/* A seeded back-off model, as a plain sorted list that can be asked naively, and as a description.
 * Its n-grams are those that a random text repeats; its numbers are random and sum to nothing. */
#ifndef TESTS_UNIT_RANDOM_MODEL_H
#define TESTS_UNIT_RANDOM_MODEL_H

#include "common/backoff/contexts.h"
#include "common/memory.h"
#include "common/random.h"
#include "lib/include/spillgram.h"

#include <math.h>
#include <stdlib.h>

struct model_recipe {
    uint64_t seed;
    unsigned order;
    uint32_t word_count, text_length, least_count;
    uint32_t distinct_values; /* a few make ties */
};

struct naive_word {
    char *text, *spelling;
    bool is_barred;
};

struct naive_ngram {
    spillgram_word words[SPILLGRAM_MAX_ORDER]; /* backwards; but see compare_in_context_order() */
    unsigned length;
    bool is_context;
    float probability, weight, log10, backoff_log10;
};

struct random_model {
    struct model_recipe recipe;
    struct naive_word *words;
    uint32_t word_count;
    spillgram_word start, unknown, *text;
    struct naive_ngram *ngrams;
    size_t ngram_count;
};

/* By length, then by the context from its last word back, then by the last word. */
static int compare_in_context_order(const void *a, const void *b)
{
    const struct naive_ngram *one = a, *other = b;
    if (one->length != other->length)
        return one->length < other->length ? -1 : 1;
    for (unsigned step = 1; step <= one->length; step++) {
        unsigned i = step % one->length;
        if (one->words[i] != other->words[i])
            return one->words[i] < other->words[i] ? -1 : 1;
    }
    return 0;
}

static struct naive_ngram *naive_find(const struct random_model *model,
                                      const spillgram_word *backwards, unsigned length)
{
    struct naive_ngram key = {.length = length};
    memcpy(key.words, backwards, length * sizeof *backwards);
    return bsearch(&key, model->ngrams, model->ngram_count, sizeof key, compare_in_context_order);
}

/* Of `backwards[0]` after the `length - 1` words behind it. */
static inline float naive_score(const struct random_model *model, const spillgram_word *backwards,
                                unsigned length, unsigned *matched)
{
    length = (unsigned)min_u64(length, model->recipe.order);
    for (*matched = length; !naive_find(model, backwards, *matched);)
        --*matched;
    float backoff = 0;
    for (unsigned words = *matched; words < length; words++) {
        const struct naive_ngram *context = naive_find(model, backwards + 1, words);
        backoff += context && context->is_context ? context->backoff_log10 : 0;
    }
    return naive_find(model, backwards, *matched)->log10 + backoff;
}

static int compare_naive_words(const void *a, const void *b)
{
    return strcmp(((const struct naive_word *)a)->text, ((const struct naive_word *)b)->text);
}

/* Some share more than 31 bytes, and they have every kind of spelling. */
static struct naive_word random_word(uint64_t *random)
{
    static const char *const letters[] = {"a", "b", "c", "e", "t", "s", "'", "é", "ж", "語", "z"};
    static const char *const capitals[] = {"A", "B", "C", "E", "T", "S", "", "É", "Ж", "語", "Ẑ"};
    char rest[128] = "";
    if (random_below(random, 20) == 0)
        memset(rest, 'e', 28 + random_below(random, 8));
    for (uint32_t left = random_below(random, 8); left > 0; left--)
        strncat(rest, letters[random_below(random, 1 + random_below(random, LENGTH_OF(letters)))],
                4);
    uint32_t first = random_below(random, LENGTH_OF(letters)), kind = random_below(random, 8);
    return (struct naive_word){format_string("%s%s", letters[first], rest),
                               format_string("%s%s%s",
                                             kind < 3 && *rest ? capitals[first] : letters[first],
                                             rest, kind == 0 ? "X" : ""),
                               random_below(random, 10) == 0};
}

static void make_words(struct random_model *model, uint64_t *random)
{
    static const char *const markers[] = {"<s>", "</s>", "<unk>"};
    const uint32_t count = model->recipe.word_count + LENGTH_OF(markers);
    struct naive_word *words = model->words = allocate(count, sizeof *words);
    for (uint32_t i = 0; i < count; i++)
        words[i] = i < LENGTH_OF(markers)
                       ? (struct naive_word){format_string("%s", markers[i]),
                                             format_string("%s", markers[i]), true}
                       : random_word(random);
    qsort(words, count, sizeof *words, compare_naive_words);
    for (uint32_t i = 0; i < count; i++) {
        if (i && strcmp(words[i].text, words[model->word_count - 1].text) == 0) {
            free(words[i].text);
            free(words[i].spelling);
            continue;
        }
        model->start = strcmp(words[i].text, "<s>") == 0 ? model->word_count : model->start;
        model->unknown = strcmp(words[i].text, "<unk>") == 0 ? model->word_count : model->unknown;
        words[model->word_count++] = words[i];
    }
}

/* A few words are common, and stretches of it come again, so that long n-grams repeat. */
static void make_text(struct random_model *model, uint64_t *random)
{
    model->text = allocate(model->recipe.text_length + 1, sizeof *model->text);
    for (uint32_t i = 0, copied_from = 0; i < model->recipe.text_length; i++) {
        if (random_below(random, 6) == 0)
            copied_from = random_below(random, 2) ? random_below(random, i / 8 + 1) : 0;
        uint32_t rank = random_below(random, random_below(random, 2) ? 3 : model->word_count);
        model->text[i] = copied_from                     ? model->text[copied_from++]
                         : random_below(random, 25) == 0 ? model->start
                                                         : rank * 7919 % model->word_count;
    }
}

static void count_ngrams(struct random_model *model)
{
    const struct model_recipe *recipe = &model->recipe;
    struct naive_ngram *all =
        allocate((size_t)recipe->text_length * recipe->order + model->word_count, sizeof *all);
    size_t count = 0;
    for (spillgram_word word = 0; word < model->word_count; word++)
        all[count++] = (struct naive_ngram){.words = {word}, .length = 1};
    for (uint32_t end = 0; end < recipe->text_length; end++) {
        struct naive_ngram ngram = {.words = {model->text[end]}, .length = 1};
        while (ngram.length < recipe->order && ngram.length <= end &&
               ngram.words[ngram.length - 1] != model->start) {
            ngram.words[ngram.length] = model->text[end - ngram.length];
            ngram.length++;
            all[count++] = ngram;
        }
    }
    qsort(all, count, sizeof *all, compare_in_context_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_in_context_order(&all[first], &all[end]) == 0)
            end++;
        if (all[first].length == 1 || end - first >= recipe->least_count)
            all[model->ngram_count++] = all[first];
    }
    model->ngrams = all;
}

static float random_number(const struct random_model *model, uint64_t *random, double most_log10)
{
    uint32_t step = random_below(random, model->recipe.distinct_values);
    return step ? (float)pow(10, most_log10 - 4.0 * step / model->recipe.distinct_values) : 0;
}

/* Some contexts have no followers, as in files of other toolkits. */
static void give_numbers(struct random_model *model, uint64_t *random)
{
    for (struct naive_ngram *ngram = model->ngrams; ngram < model->ngrams + model->ngram_count;
         ngram++) {
        bool is_start = ngram->length == 1 && ngram->words[0] == model->start;
        ngram->probability = is_start ? 0 : random_number(model, random, 0);
        ngram->weight = random_number(model, random, 1);
        ngram->log10 = ngram->probability > 0 ? log10f(ngram->probability) : -99;
        ngram->backoff_log10 = ngram->weight > 0 ? log10f(ngram->weight) : -99;
        if (ngram->length > 1)
            naive_find(model, ngram->words + 1, ngram->length - 1)->is_context = true;
    }
    for (struct naive_ngram *ngram = model->ngrams; ngram < model->ngrams + model->ngram_count;
         ngram++)
        if (ngram->length < model->recipe.order && random_below(random, 16) == 0)
            ngram->is_context |= ngram->length == 1 ||
                                 naive_find(model, ngram->words, ngram->length - 1)->is_context;
}

static struct random_model random_model_create(struct model_recipe recipe)
{
    struct random_model model = {.recipe = recipe};
    uint64_t random = recipe.seed;
    make_words(&model, &random);
    make_text(&model, &random);
    count_ngrams(&model);
    give_numbers(&model, &random);
    return model;
}

static void random_model_free(struct random_model *model)
{
    for (uint32_t i = 0; i < model->word_count; i++) {
        free(model->words[i].text);
        free(model->words[i].spelling);
    }
    free(model->words);
    free(model->text);
    free(model->ngrams);
}

static int compare_backwards(const void *a, const void *b)
{
    const struct naive_ngram *one = a, *other = b;
    for (unsigned i = 0; one->length == other->length && i < one->length; i++)
        if (one->words[i] != other->words[i])
            return one->words[i] < other->words[i] ? -1 : 1;
    return (int)one->length - (int)other->length;
}

static void describe_contexts(const struct random_model *model, struct context_writer *writer)
{
    struct naive_ngram *sorted = allocate(model->ngram_count, sizeof *sorted);
    memcpy(sorted, model->ngrams, model->ngram_count * sizeof *sorted);
    qsort(sorted, model->ngram_count, sizeof *sorted, compare_backwards);
    struct backoff_follower *followers = allocate(model->word_count, sizeof *followers);
    const struct naive_ngram *next = model->ngrams + model->word_count;
    for (const struct naive_ngram *ngram = sorted; ngram < sorted + model->ngram_count; ngram++) {
        struct backoff_context context = {
            .length = ngram->length, .weight = ngram->weight, .followers = followers};
        for (unsigned i = 0; i < ngram->length; i++)
            context.words[i] = ngram->words[i] + 1;
        for (; next < model->ngrams + model->ngram_count && next->length == ngram->length + 1 &&
               memcmp(next->words + 1, ngram->words, ngram->length * sizeof *next->words) == 0;
             next++)
            followers[context.follower_count++] =
                (struct backoff_follower){next->words[0] + 1, next->probability};
        if (ngram->is_context)
            context_writer_put(writer, &context);
    }
    free(followers);
    free(sorted);
}

static struct description random_model_describe(const struct random_model *model,
                                                const char *prefix)
{
    struct description_writer *words = description_writer_create(
        prefix, (struct description_settings){
                    .order = model->recipe.order, .part_count = 1, .tokenizer = "whitespace-2"});
    for (uint32_t i = 0; i < model->word_count; i++)
        description_writer_add(words, (struct described_word){
                                          .word = text_of(model->words[i].text),
                                          .spelling = text_of(model->words[i].spelling),
                                          .probability = model->ngrams[i].probability,
                                          .flags = model->words[i].is_barred ? WORD_OFFENSIVE : 0});
    description_writer_commit(words);
    struct context_writer *contexts = context_writer_create(prefix, 0, model->recipe.order);
    describe_contexts(model, contexts);
    context_writer_commit(contexts);
    return description_open(prefix);
}

#endif
