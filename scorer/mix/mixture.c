#include "scorer/mix/mixture.h"

#include "common/memory.h"
#include "scorer/mix/open_contexts.h"

#include <stdlib.h>

struct ingredient {
    const struct description *model;
    word_id *new_ids;
    double tokens; /* the sum of its words' counts */
    struct backoff_walk *walk;
    const struct backoff_context *next; /* NULL at the end */
    word_id next_words[MAX_ORDER];      /* in the mixture's ids, and ended by NO_WORD */
};

struct mixer {
    const struct mixture_settings *settings;
    struct ingredient ingredients[MAX_MODELS];
    size_t count;
    unsigned order;
    word_id word_count;
    struct open_contexts open;
    /* By length, then follower of the open context, then model: its probability there. */
    float *shares[MAX_ORDER];
};

/* Numbers the union of the vocabularies. */
static void unite_words(struct mixer *mixer)
{
    word_id done[MAX_MODELS] = {0};
    for (;; mixer->word_count++) {
        struct text least = {0};
        uint64_t holders = 0;
        for (size_t i = 0; i < mixer->count; i++) {
            const struct vocabulary *vocabulary = &mixer->ingredients[i].model->vocabulary;
            if (done[i] == vocabulary->size)
                continue;
            const struct text word = vocabulary_word(vocabulary, done[i] + 1);
            const int order = holders ? text_compare(word, least) : -1;
            if (order < 0)
                least = word, holders = 0;
            holders |= (uint64_t)(order <= 0) << i;
        }
        if (!holders)
            return;
        if (mixer->word_count == MAX_WORDS)
            fail("the models have more than %d words together, which is the limit", MAX_WORDS);
        for (size_t i = 0; i < mixer->count; i++)
            if (holders >> i & 1)
                mixer->ingredients[i].new_ids[++done[i]] = mixer->word_count + 1;
    }
}

ALWAYS_INLINE float weighted_sum(const struct mixer *mixer, const float *shares)
{
    double sum = 0;
    for (size_t i = 0; i < mixer->count; i++)
        sum += mixer->settings->weights[i] * shares[i];
    return (float)sum;
}

static void mix_unigrams(struct mixer *mixer)
{
    for (size_t i = 0; i < mixer->count; i++) {
        struct ingredient *ingredient = &mixer->ingredients[i];
        const struct description *model = ingredient->model;
        for (word_id word = 1; word <= model->vocabulary.size; word++) {
            mixer->shares[0][(ingredient->new_ids[word] - 1) * mixer->count + i] =
                model->probabilities[word];
            if (word != model->vocabulary.start)
                ingredient->tokens += (double)vocabulary_count(&model->vocabulary, word);
        }
    }
    for (word_id word = 1; word <= mixer->word_count; word++)
        open_contexts_word(&mixer->open, word)->probability =
            weighted_sum(mixer, &mixer->shares[0][(word - 1) * mixer->count]);
    open_contexts_normalize_words(&mixer->open);
}

/* The count is the weighted sum of the word's relative frequencies. It is spelled as in the model
 * that adds most to that, of those that know spellings. `done` has each model's last word so far.
 */
static struct described_word mix_word(struct mixer *mixer, word_id id, word_id *done)
{
    struct described_word mixed = {.probability =
                                       open_contexts_word(&mixer->open, id)->probability};
    double frequency = 0, largest = -1;
    for (size_t i = 0; i < mixer->count; i++) {
        const struct ingredient *ingredient = &mixer->ingredients[i];
        const struct description *model = ingredient->model;
        if (done[i] == model->vocabulary.size || ingredient->new_ids[done[i] + 1] != id)
            continue;
        const struct described_word own = description_word(model, ++done[i]);
        const double share =
            own.count ? mixer->settings->weights[i] * (double)own.count / ingredient->tokens : 0;
        if (share > largest &&
            (model->settings.has_counts || !text_equal(own.word, own.spelling))) {
            largest = share;
            mixed.spelling = own.spelling;
        }
        frequency += share;
        mixed.word = own.word;
        mixed.flags |= own.flags;
    }
    mixed.count = (uint64_t)(frequency * IMAGINED_TOKENS + 0.5);
    return mixed;
}

static void write_words(struct mixer *mixer)
{
    const struct mixture_settings *settings = mixer->settings;
    struct description_settings described = {mixer->order, settings->models[0].settings.part_count,
                                             false, settings->tokenizer};
    for (size_t i = 0; i < mixer->count; i++)
        described.has_counts |= settings->models[i].settings.has_counts;
    struct description_writer *writer = description_writer_create(settings->prefix, described);
    word_id done[MAX_MODELS] = {0};
    for (word_id id = 1; id <= mixer->word_count; id++)
        description_writer_add(writer, mix_word(mixer, id, done));
    description_writer_commit(writer);
}

static void advance(struct ingredient *ingredient)
{
    const struct backoff_context *next = ingredient->next = backoff_walk_next(ingredient->walk);
    if (!next)
        return;
    /* The words before its last are those of the contexts that the walk has passed through. */
    ingredient->next_words[next->length - 1] = ingredient->new_ids[next->words[next->length - 1]];
    ingredient->next_words[next->length] = NO_WORD;
}

/* The set of models whose next context comes first in a walk; empty at the end. */
static uint64_t find_holders(const struct mixer *mixer)
{
    const struct ingredient *least = NULL;
    uint64_t holders = 0;
    for (size_t i = 0; i < mixer->count; i++) {
        const struct ingredient *ingredient = &mixer->ingredients[i];
        if (!ingredient->next)
            continue;
        const int order = least ? word_ids_compare(ingredient->next_words, least->next_words,
                                                   least->next->length + 1)
                                : -1;
        if (order < 0)
            least = ingredient, holders = 0;
        holders |= (uint64_t)(order <= 0) << i;
    }
    return holders;
}

/* The followers that one model has yet to give to the open context. */
struct unread_followers {
    const struct backoff_follower *next, *end;
    word_id word; /* of `next`, in the mixture's ids; END_OF_GRAMS if there is none */
    float weight;
    double left_in_shorter; /* of 1, by the followers so far */
};

ALWAYS_INLINE word_id next_word(const struct unread_followers *unread,
                                const struct ingredient *ingredient)
{
    return unread->next < unread->end ? ingredient->new_ids[unread->next->word] : END_OF_GRAMS;
}

/* The models' back-off weights, each counted by the probability that it applies to. Where every
 * model sums to 1 this is the mixture's weight, and rounding harms it less than a difference. */
static float mean_weight(const struct mixer *mixer, const struct unread_followers *unread)
{
    double sum = 0, total = 0;
    for (size_t i = 0; i < mixer->count; i++) {
        const double left = unread[i].left_in_shorter;
        const double share = mixer->settings->weights[i] * (left > 1e-9 ? left : 1e-9);
        sum += share * unread[i].weight;
        total += share;
    }
    return (float)(sum / total);
}

static void mix_followers(struct mixer *mixer, uint64_t holders, unsigned length)
{
    const size_t count = mixer->count;
    struct backoff_context *context = &mixer->open.by_length[length].context;
    const uint32_t *shorter_places = mixer->open.by_length[length - 1].places;
    struct unread_followers unread[MAX_MODELS];
    word_id word = END_OF_GRAMS;
    for (size_t i = 0; i < count; i++) {
        const struct backoff_context *own = mixer->ingredients[i].next;
        unread[i] = (struct unread_followers){.weight = 1, .left_in_shorter = 1};
        if (holders >> i & 1) {
            unread[i].weight = own->weight;
            if (own->follower_count)
                unread[i].next = own->followers,
                unread[i].end = own->followers + own->follower_count;
        }
        unread[i].word = next_word(&unread[i], &mixer->ingredients[i]);
        word = (word_id)min_u64(word, unread[i].word);
    }
    for (context->follower_count = 0; word != END_OF_GRAMS;) {
        const float *lower = &mixer->shares[length - 1][shorter_places[word] * count];
        float *shares = &mixer->shares[length][context->follower_count * count];
        word_id later = END_OF_GRAMS;
        for (size_t i = 0; i < count; i++) {
            if (unread[i].word == word) {
                shares[i] = unread[i].next++->probability;
                unread[i].word = next_word(&unread[i], &mixer->ingredients[i]);
            } else {
                shares[i] = unread[i].weight * lower[i];
            }
            unread[i].left_in_shorter -= lower[i];
            later = (word_id)min_u64(later, unread[i].word);
        }
        context->followers[context->follower_count++] =
            (struct backoff_follower){word, weighted_sum(mixer, shares)};
        word = later;
    }
    context->weight = mean_weight(mixer, unread);
}

static void mix_contexts(struct mixer *mixer)
{
    for (uint64_t holders; (holders = find_holders(mixer));) {
        const struct ingredient *first = &mixer->ingredients[__builtin_ctzll(holders)];
        const unsigned length = first->next->length;
        struct backoff_context *context = &mixer->open.by_length[length].context;
        memcpy(context->words, first->next_words, sizeof context->words);
        mix_followers(mixer, holders, length);
        if (context->follower_count)
            open_contexts_put(&mixer->open, length);
        for (; holders; holders &= holders - 1)
            advance(&mixer->ingredients[__builtin_ctzll(holders)]);
    }
}

static void open_ingredients(struct mixer *mixer)
{
    for (size_t i = 0; i < mixer->count; i++) {
        const struct description *model = &mixer->settings->models[i];
        mixer->ingredients[i] = (struct ingredient){
            .model = model,
            .new_ids = allocate((size_t)model->vocabulary.size + 1, sizeof(word_id)),
            .walk =
                backoff_walk_open_parts(model, model->settings.order, mixer->settings->part, 1)};
        mixer->order = (unsigned)max_u64(mixer->order, model->settings.order);
    }
    unite_words(mixer);
}

void mixture_write(const struct mixture_settings *settings)
{
    struct mixer mixer = {.settings = settings, .count = settings->model_count};
    open_ingredients(&mixer);
    /* Beside the unigrams' shares: the new ids, and a context that half of all words follow. */
    const size_t share_count = (size_t)mixer.word_count * mixer.count;
    open_contexts_create(&mixer.open, mixer.order, mixer.word_count,
                         3 * share_count * sizeof(float), settings->memory_bytes);
    for (unsigned length = 0; length < mixer.order; length++)
        mixer.shares[length] = allocate(share_count, sizeof(float));
    mix_unigrams(&mixer);
    if (settings->part == 0)
        write_words(&mixer);
    open_contexts_begin_part(&mixer.open, settings->prefix, settings->part);
    for (size_t i = 0; i < mixer.count; i++)
        advance(&mixer.ingredients[i]);
    mix_contexts(&mixer);
    open_contexts_commit(&mixer.open);
    for (unsigned length = 0; length < mixer.order; length++)
        free(mixer.shares[length]);
    for (size_t i = 0; i < mixer.count; i++) {
        backoff_walk_close(mixer.ingredients[i].walk);
        free(mixer.ingredients[i].new_ids);
    }
}
