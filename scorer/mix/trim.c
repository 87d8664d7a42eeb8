#include "scorer/mix/trim.h"

#include "common/bit_set.h"
#include "scorer/mix/open_contexts.h"

#include <math.h>
#include <stdlib.h>

struct trimmer {
    const struct trim_settings *settings;
    word_id *new_ids; /* by the model's id: NO_WORD if excluded, `unknown` if not chosen */
    word_id *old_ids; /* by the chosen word's id: NO_WORD if the model lacks it */
    word_id word_count, unknown;
    struct open_contexts open;
    /* By the open context's length: the probability of all the words that become <unk>. */
    double unknown_shares[MAX_ORDER];
};

static bool is_excluded(const struct trim_settings *settings, word_id chosen_id)
{
    return settings->excluded && bit_set_has(settings->excluded, chosen_id) &&
           !vocabulary_is_marker(settings->chosen, chosen_id);
}

static void number_words(struct trimmer *trimmer)
{
    const struct trim_settings *settings = trimmer->settings;
    const struct vocabulary *own = &settings->model->vocabulary, *chosen = settings->chosen;
    trimmer->new_ids = allocate((size_t)own->size + 1, sizeof(word_id));
    trimmer->old_ids = allocate((size_t)chosen->size + 1, sizeof(word_id));
    for (word_id id = 1; id <= chosen->unknown; id++)
        trimmer->unknown += !is_excluded(settings, id);
    for (word_id word = 1; word <= own->size; word++)
        trimmer->new_ids[word] = trimmer->unknown;
    for (word_id id = 1, word = 1; id <= chosen->size; id++) {
        const struct text text = vocabulary_word(chosen, id);
        while (word < own->size && text_compare(vocabulary_word(own, word), text) < 0)
            word++;
        const word_id new_id = is_excluded(settings, id) ? NO_WORD : ++trimmer->word_count;
        if (text_equal(vocabulary_word(own, word), text)) {
            trimmer->old_ids[id] = word;
            trimmer->new_ids[word] = new_id;
        }
    }
}

static void trim_unigrams(struct trimmer *trimmer)
{
    const struct description *model = trimmer->settings->model;
    float rarest = 1;
    for (word_id word = 1; word <= model->vocabulary.size; word++) {
        if (model->probabilities[word] > 0)
            rarest = fminf(rarest, model->probabilities[word]);
        if (trimmer->new_ids[word] == trimmer->unknown)
            trimmer->unknown_shares[0] += model->probabilities[word];
    }
    for (word_id id = 1; id <= trimmer->word_count; id++)
        open_contexts_word(&trimmer->open, id)->probability = rarest;
    for (word_id word = 1; word <= model->vocabulary.size; word++)
        if (trimmer->new_ids[word] != NO_WORD)
            open_contexts_word(&trimmer->open, trimmer->new_ids[word])->probability =
                model->probabilities[word];
    open_contexts_word(&trimmer->open, trimmer->unknown)->probability =
        (float)trimmer->unknown_shares[0];
    open_contexts_normalize_words(&trimmer->open);
}

static void write_words(struct trimmer *trimmer)
{
    const struct trim_settings *settings = trimmer->settings;
    const struct description *model = settings->model;
    struct description_writer *writer =
        description_writer_create(settings->prefix, model->settings);
    uint64_t unknown_count = 0;
    for (word_id word = 1; word <= model->vocabulary.size; word++)
        if (trimmer->new_ids[word] == trimmer->unknown)
            unknown_count += vocabulary_count(&model->vocabulary, word);
    for (word_id id = 1, new_id = 0; id <= settings->chosen->size; id++) {
        if (is_excluded(settings, id))
            continue;
        struct described_word word = {.word = vocabulary_word(settings->chosen, id),
                                      .spelling = vocabulary_spelling(settings->chosen, id)};
        if (trimmer->old_ids[id] != NO_WORD)
            word = description_word(model, trimmer->old_ids[id]);
        word.probability = open_contexts_word(&trimmer->open, ++new_id)->probability;
        if (new_id == trimmer->unknown)
            word.count = unknown_count;
        description_writer_add(writer, word);
    }
    description_writer_commit(writer);
}

static void insert_follower(struct backoff_context *context, struct backoff_follower follower)
{
    const size_t place = backoff_context_seek(context, 0, follower.word);
    memmove(&context->followers[place + 1], &context->followers[place],
            (context->follower_count++ - place) * sizeof follower);
    context->followers[place] = follower;
}

static void trim_followers(struct trimmer *trimmer, const struct backoff_context *whole,
                           struct backoff_context *trimmed)
{
    const struct backoff_context *shorter = whole->shorter;
    double listed = 0, backed_off = trimmer->unknown_shares[whole->length - 1];
    bool has_unknown = false;
    trimmed->follower_count = 0;
    trimmed->weight = whole->weight;
    for (size_t i = 0, place = 0; i < whole->follower_count; i++) {
        const struct backoff_follower follower = whole->followers[i];
        const word_id id = trimmer->new_ids[follower.word];
        if (id == trimmer->unknown) {
            place = shorter ? backoff_context_seek(shorter, place, follower.word) : 0;
            has_unknown = true;
            listed += follower.probability;
            backed_off -= shorter ? shorter->followers[place].probability
                                  : trimmer->settings->model->probabilities[follower.word];
        } else if (id != NO_WORD) {
            trimmed->followers[trimmed->follower_count++] =
                (struct backoff_follower){id, follower.probability};
        }
    }
    const double share = listed + whole->weight * fmax(backed_off, 0);
    trimmer->unknown_shares[whole->length] = share;
    if (has_unknown)
        insert_follower(trimmed, (struct backoff_follower){trimmer->unknown, (float)share});
}

static void trim_contexts(struct trimmer *trimmer)
{
    const struct description *model = trimmer->settings->model;
    struct backoff_walk *walk =
        backoff_walk_open_parts(model, model->settings.order, trimmer->settings->part, 1);
    /* Where a context goes, so do the longer ones that back off to it. */
    unsigned longest_possible = 1;
    for (const struct backoff_context *whole; (whole = backoff_walk_next(walk));) {
        const unsigned length = whole->length;
        if (length > longest_possible)
            continue;
        longest_possible = length;
        const word_id first_word = whole->words[length - 1], id = trimmer->new_ids[first_word];
        if (id == NO_WORD || (id == trimmer->unknown && first_word != model->vocabulary.unknown))
            continue;
        struct backoff_context *trimmed = &trimmer->open.by_length[length].context;
        memcpy(trimmed->words, trimmer->open.by_length[length - 1].context.words,
               sizeof trimmed->words);
        trimmed->words[length - 1] = id;
        trim_followers(trimmer, whole, trimmed);
        if (trimmed->follower_count == 0)
            continue;
        open_contexts_put(&trimmer->open, length);
        longest_possible++;
    }
    backoff_walk_close(walk);
}

void trim_write(const struct trim_settings *settings)
{
    const struct description *model = settings->model;
    struct trimmer trimmer = {.settings = settings};
    number_words(&trimmer);
    /* The two maps, and the followers of a context that all words follow. */
    const size_t own_bytes = (size_t)model->vocabulary.size * 4 * sizeof(word_id);
    open_contexts_create(&trimmer.open, model->settings.order, trimmer.word_count, own_bytes,
                         settings->memory_bytes);
    trimmer.open.is_only_rounded =
        !settings->excluded && settings->chosen->size == model->vocabulary.size;
    trim_unigrams(&trimmer);
    if (settings->part == 0)
        write_words(&trimmer);
    open_contexts_begin_part(&trimmer.open, settings->prefix, settings->part);
    trim_contexts(&trimmer);
    open_contexts_commit(&trimmer.open);
    free(trimmer.new_ids);
    free(trimmer.old_ids);
}
