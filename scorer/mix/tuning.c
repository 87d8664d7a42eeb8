#include "scorer/mix/tuning.h"

#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/logarithm.h"
#include "common/progress.h"
#include "common/text/tokenizer.h"
#include "lib/text/reader.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_ROUNDS = 2000
};

/* Weights are printed to six places. */
#define SETTLED_CHANGE 1e-8

struct tuner {
    const struct tuning_settings *settings;
    size_t count; /* of the models */
    /* By token, then model. A word that no model has is <unk>, and one that only others have is
     * NO_WORD. */
    word_id *ids;
    float *probabilities;
    size_t token_count, capacity;
    uint64_t known_words, unknown_words;
};

/* For the tokenizer, where it must choose between spellings or ways to cut a text. */
static float log_frequency(const void *tuning_settings, struct text word, bool after_start)
{
    const struct tuning_settings *settings = tuning_settings;
    float most = 0;
    (void)after_start;
    for (size_t i = 0; i < settings->model_count; i++) {
        const struct description *model = &settings->models[i];
        most = fmaxf(most, model->probabilities[vocabulary_find(&model->vocabulary, word)]);
    }
    return most > 0 ? (float)(natural_logarithm(most) * M_LOG10E) : -INFINITY;
}

static void add_token(struct tuner *tuner, const struct text_token *token)
{
    const struct tuning_settings *settings = tuner->settings;
    const size_t needed = ++tuner->token_count * tuner->count;
    if (needed * 3 * sizeof(word_id) > settings->memory_bytes / 2)
        fail_needs_memory(0,
                          "%s has too many words to tune on in this --memory; a few hundred "
                          "thousand are plenty",
                          settings->name);
    tuner->ids = grow_array(tuner->ids, &tuner->capacity, needed, sizeof *tuner->ids);
    word_id *ids = tuner->ids + needed - tuner->count;
    bool is_known = false;
    for (size_t i = 0; i < tuner->count; i++) {
        ids[i] = vocabulary_find(&settings->models[i].vocabulary, token->word);
        is_known |= ids[i] != NO_WORD && ids[i] != settings->models[i].vocabulary.unknown;
    }
    for (size_t i = 0; i < tuner->count && !is_known; i++)
        ids[i] = settings->models[i].vocabulary.unknown;
    tuner->known_words += is_known && token->marker == TOKEN_FIRST_SPELLING;
    tuner->unknown_words += !is_known;
}

static void read_tokens(struct tuner *tuner)
{
    const struct tuning_settings *settings = tuner->settings;
    struct text_reader *reader = allocate(1, sizeof *reader);
    spillgram_text_reader_init(reader, &settings->text,
                               &(struct text_lexicon){log_frequency, NULL, settings});
    struct input_reader *input = input_open_as(settings->path, settings->name, &settings->input);
    for (struct input_block block; input_next_text(input, &block); progress_tick()) {
        if (block.at_file_start)
            tokenizer_check_encoding(settings->text.kind, block.bytes, settings->name);
        spillgram_text_reader_start(reader, block.bytes, TEXT_WHOLE);
        for (size_t count; (count = spillgram_text_reader_next(reader));)
            for (size_t i = 0; i < count; i++)
                add_token(tuner, &reader->tokens[i]);
    }
    input_close(input);
    free(reader);
    if (tuner->known_words + tuner->unknown_words == 0)
        fail("the tuning text %s is empty: it has no words; give --tune a sample of the text that "
             "the mixture is for",
             settings->name);
    if (tuner->known_words == 0)
        fail("no model knows any of the %" PRIu64 " words of the tuning text %s; check that it is "
             "in their language, and --tokenizer for ARPA files",
             tuner->unknown_words, settings->name);
}

/* Each token's context, backwards and padded, so that one pass over the model answers them all. */
static struct ngram_sorter *sort_contexts(const struct tuner *tuner, size_t model_number)
{
    const struct description *model = &tuner->settings->models[model_number];
    const struct vocabulary *vocabulary = &model->vocabulary;
    const unsigned length = model->settings.order - 1;
    struct ngram_sorter *sorter =
        ngram_sorter_create((unsigned)max_u64(length, 1), vocabulary->word_bits,
                            tuner->settings->memory_bytes / 4, tuner->settings->scratch_prefix);
    word_id context[MAX_ORDER] = {0};
    for (size_t at = model_number; at < tuner->token_count * tuner->count; at += tuner->count) {
        const word_id word = tuner->ids[at];
        if (word == vocabulary->start)
            memset(context, 0, sizeof context);
        else if (word != NO_WORD && word != vocabulary->unknown)
            ngram_sorter_add(sorter, context, at);
        memmove(context + 1, context, sizeof context - sizeof *context);
        context[0] = word;
    }
    return sorter;
}

/* Moves the reader on to these words, if it has them. `held` is its last context. */
static bool reach_context(struct context_reader *reader, const word_id *words,
                          struct backoff_context *held)
{
    for (const word_id *next; (next = context_reader_peek(reader)) &&
                              word_ids_compare(next, words, held->length) <= 0;) {
        const struct backoff_context *shorter = held->shorter;
        *held = *context_reader_next(reader);
        held->shorter = shorter;
    }
    return held->words[0] != NO_WORD && word_ids_compare(held->words, words, held->length) == 0;
}

static void score_tokens(struct tuner *tuner, size_t model_number)
{
    const struct description *model = &tuner->settings->models[model_number];
    const unsigned order = model->settings.order;
    struct ngram_sorter *sorter = sort_contexts(tuner, model_number);
    struct context_reader *readers[MAX_ORDER];
    struct backoff_context held[MAX_ORDER];
    for (unsigned length = 1; length < order; length++) {
        readers[length] = context_reader_open(model, length + 1);
        held[length] = (struct backoff_context){.length = length,
                                                .shorter = length > 1 ? &held[length - 1] : NULL};
    }
    for (const struct sorted_row *row; (row = ngram_sorter_next(sorter));) {
        const struct backoff_context *longest = NULL;
        for (unsigned length = 1;
             length < order && reach_context(readers[length], row->ids, &held[length]); length++)
            longest = &held[length];
        tuner->probabilities[row->value] =
            (float)backoff_context_probability(model, longest, tuner->ids[row->value]);
    }
    for (unsigned length = 1; length < order; length++)
        context_reader_close(readers[length]);
    ngram_sorter_free(sorter);
}

/* One round of expectation-maximization: a model's new weight is its mean share of the tokens'
 * probabilities. Returns the largest change. A token that all give 0, such as <s>, is left out. */
static double improve(const struct tuner *tuner, struct tuning *tuning)
{
    double shares[MAX_MODELS] = {0}, log_sum = 0, scored = 0, change = 0;
    for (size_t token = 0; token < tuner->token_count; token++) {
        const float *probabilities = tuner->probabilities + token * tuner->count;
        double mixed = 0;
        for (size_t i = 0; i < tuner->count; i++)
            mixed += tuning->weights[i] * probabilities[i];
        if (mixed < 1e-300)
            continue;
        for (size_t i = 0; i < tuner->count; i++)
            shares[i] += probabilities[i] / mixed;
        log_sum += natural_logarithm(mixed);
        scored++;
    }
    if (scored == 0)
        fail("the models give every word of %s the probability 0", tuner->settings->name);
    for (size_t i = 0; i < tuner->count; i++) {
        const double weight = tuning->weights[i] * shares[i] / scored;
        change = fmax(change, fabs(weight - tuning->weights[i]));
        tuning->weights[i] = weight;
    }
    tuning->tokens = (uint64_t)scored + tuner->unknown_words;
    tuning->perplexity = power_of_ten(-log_sum * M_LOG10E / scored);
    progress_tick();
    return change;
}

struct tuning tuning_run(const struct tuning_settings *settings)
{
    struct tuner tuner = {.settings = settings, .count = settings->model_count};
    read_tokens(&tuner);
    struct tuning tuning = {.unknown_tokens = tuner.unknown_words};
    tuner.probabilities = allocate(tuner.token_count * tuner.count, sizeof *tuner.probabilities);
    for (size_t i = 0; i < tuner.count; i++) {
        score_tokens(&tuner, i);
        tuning.weights[i] = 1.0 / (double)tuner.count;
    }
    for (unsigned round = 0; round < MAX_ROUNDS && improve(&tuner, &tuning) > SETTLED_CHANGE;)
        round++;
    free(tuner.probabilities);
    free(tuner.ids);
    return tuning;
}
