/* A context's flow is how often it is asked for a word: as the longest context that matches, or
 * because a child backed off to it. A follower's count is its share of that flow, but for the
 * children that list it, which add their own counts instead. */
#include "scorer/prune/expected_counts.h"

#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/memory.h"

#include <stdlib.h>

/* The length of the imagined text. Any would do that keeps gains in the range of priorities. */
static const double TEXT_WORDS = 0x1p30;
/* For a model in which sentences never end. */
static const double LEAST_SENTENCES = 0x1p20;

struct expecter {
    const struct prune_source *source;
    unsigned order;
    double least_weight;          /* of a context of two words or more; a lighter one has none */
    float *word_weights;          /* by word id */
    struct ngram_sorter *weights; /* a row is a context of two words or more, padded */
    const struct sorted_row *next_weight;
    struct {
        double weight, backoff;
    } entered[MAX_ORDER]; /* by length */
    struct tree_writer writer;
};

/* Most contexts of a large model are too rare to matter to a small budget. They lose their weight,
 * but only if the lower orders, which stay in the tree whatever they weigh, can fill that budget.
 */
static double least_weight_for(const struct description *description, uint64_t most_ngrams)
{
    uint64_t below_the_top = 0;
    for (unsigned order = MIN_ORDER; order < description->settings.order; order++)
        below_the_top += description_size(description, order).ngrams;
    return below_the_top / 4 >= most_ngrams ? TEXT_WORDS / 100 / (double)most_ngrams : 0;
}

static void guess_word_weights(struct expecter *expecter)
{
    const struct description *description = &expecter->source->description;
    const struct vocabulary *vocabulary = &description->vocabulary;
    for (word_id word = 1; word <= vocabulary->size; word++)
        expecter->word_weights[word] = (float)(TEXT_WORDS * description->probabilities[word]);
}

static void take_weights(void *state, struct tree_context *context)
{
    struct expecter *expecter = state;
    word_id row[MAX_ORDER];
    memcpy(row + 1, context->words, (MAX_ORDER - 1) * sizeof *row);
    for (size_t i = 0; i < context->follower_count; i++) {
        const float weight = (float)context->followers[i].count;
        row[0] = context->followers[i].word;
        if (!context->parent)
            expecter->word_weights[row[0]] = weight;
        else if (weight >= expecter->least_weight && row[0] != expecter->source->vocabulary->end)
            ngram_sorter_add(expecter->weights, row, float_bits(weight));
    }
}

/* Returns the weight of the root. */
static double start_sentences(struct expecter *expecter)
{
    const struct vocabulary *vocabulary = expecter->source->vocabulary;
    float *weights = expecter->word_weights;
    weights[vocabulary->start] =
        (float)(weights[vocabulary->end] > 0 ? weights[vocabulary->end] : LEAST_SENTENCES);
    weights[vocabulary->end] = 0;
    double sum = 0;
    for (word_id word = 1; word <= vocabulary->size; word++)
        sum += weights[word];
    return sum;
}

static double weight_of(struct expecter *expecter, const struct tree_context *context)
{
    if (context->length == 1)
        return expecter->word_weights[context->words[0]];
    for (; expecter->next_weight; expecter->next_weight = ngram_sorter_next(expecter->weights)) {
        word_id words[MAX_ORDER] = {NO_WORD};
        memcpy(words, expecter->next_weight->ids, (expecter->order - 1) * sizeof *words);
        const int place = tree_compare_words(words, context->words);
        if (place >= 0)
            return place == 0 ? float_of_bits(expecter->next_weight->value) : 0;
    }
    return 0;
}

static void count_followers(void *state, struct tree_context *context)
{
    struct expecter *expecter = state;
    struct tree_context *parent = context->parent;
    const double weight = expecter->entered[context->length].weight;
    const double flow =
        at_least(0, weight - context->count_in_children) + context->flow_in_children;
    const double backed_off = flow * expecter->entered[context->length].backoff;
    double remainder = 1;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        /* A float is shorter in the file. */
        follower->count =
            (float)(follower->count_in_children +
                    follower->probability * at_least(0, flow - follower->flow_in_children));
        if (parent) {
            struct tree_follower *suffix = tree_follower_of(parent, follower->word);
            suffix->count_in_children += follower->count;
            suffix->flow_in_children += backed_off;
            remainder -= suffix->probability;
        }
    }
    if (parent) {
        context->unlisted_count = (float)(backed_off * at_least(0, remainder));
        parent->count_in_children += weight;
        parent->flow_in_children += backed_off;
    }
    /* Any lower n-gram may be the prefix of one that matters. */
    if (flow > 0 || expecter->least_weight == 0 ||
        context->length + 1 < expecter->source->settings.order)
        tree_writer_put(&expecter->writer, context);
}

static void walk_description(struct expecter *expecter, struct tree_shape shape)
{
    const struct description *description = &expecter->source->description;
    struct tree_walk walk;
    tree_walk_open(&walk, shape, (struct tree_visitor){NULL, count_followers, expecter});
    struct tree_context *root = tree_walk_prepare(&walk, NULL, 0, shape.vocabulary->size);
    for (word_id word = 1; word <= shape.vocabulary->size; word++)
        tree_add_follower(root, word, 0)->probability = description->probabilities[word];
    expecter->entered[0].weight = start_sentences(expecter);
    tree_walk_enter(&walk);

    struct backoff_walk *contexts = backoff_walk_open(description, shape.order);
    for (const struct backoff_context *described; (described = backoff_walk_next(contexts));) {
        struct tree_context *context = tree_walk_prepare(&walk, described->words, described->length,
                                                         described->follower_count);
        for (size_t i = 0; i < described->follower_count; i++)
            tree_add_follower(context, described->followers[i].word, 0)->probability =
                described->followers[i].probability;
        expecter->entered[context->length].weight = weight_of(expecter, context);
        expecter->entered[context->length].backoff = described->weight;
        tree_walk_enter(&walk);
    }
    backoff_walk_close(contexts);
    tree_walk_close(&walk);
}

void expected_counts_write(const struct prune_source *source, const struct string_list *earlier,
                           unsigned order, uint64_t most_ngrams, const char *prefix)
{
    struct tree_shape shape = prune_source_shape(source);
    shape.order = order;
    struct expecter expecter = {
        .source = source,
        .order = order,
        .least_weight = least_weight_for(&source->description, most_ngrams),
        .word_weights = allocate((size_t)source->vocabulary->size + 1, sizeof(float)),
        .weights = ngram_sorter_create(order > 1 ? order - 1 : 1, source->vocabulary->word_bits,
                                       source->memory_bytes / 3, prefix),
        .writer = tree_writer_create(prefix, order)};
    if (earlier->count)
        tree_visit_files(earlier, shape, (struct tree_visitor){take_weights, NULL, &expecter});
    else
        guess_word_weights(&expecter);
    expecter.next_weight = ngram_sorter_next(expecter.weights);
    walk_description(&expecter, shape);
    tree_writer_commit(&expecter.writer);
    ngram_sorter_free(expecter.weights);
    free(expecter.word_weights);
}
