/* Two walks. The first cuts, takes the kept n-grams' counts out of their suffixes', and measures
 * exposures; these pass from children to parents, so it writes a scratch tree. The second sets the
 * probabilities, which pass the other way, and writes the description. */
#include "scorer/prune/estimate.h"

#include "common/backoff/contexts.h"
#include "common/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* Expected counts have no whole occurrences, so a kept n-gram leaves its suffix this share. */
static const double EXPECTED_SHARE_LEFT = 0.1;
/* Against rounding, where the listed followers have all but nothing of the probability. */
static const double LEAST_REMAINDER = 1e-12, LEAST_EXPOSURE = 1e-6;

struct estimator {
    const struct prune_source *source;
    struct cut cut;
    struct tree_writer tree;
    size_t word_count; /* without <s> */
    /* For the second walk. */
    const char *prefix;
    word_id *new_ids;
    struct backoff_context described;
    struct context_writer *contexts;
};

static void count_dropped_words_as_unknown(const struct vocabulary *vocabulary,
                                           struct tree_context *root)
{
    struct tree_follower *unknown = root->followers;
    while (unknown->word != vocabulary->unknown)
        unknown++;
    unknown->count += root->unlisted_count;
    root->unlisted_count = root->unlisted_discount = 0;
}

static void cut_followers(void *state, struct tree_context *context)
{
    struct estimator *estimator = state;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        if (!cut_keeps(&estimator->cut, context->length + 1, follower->priority))
            follower->priority = PRIORITY_NEVER;
    }
    prune_source_unlist(estimator->source, context);
    if (!context->parent) {
        count_dropped_words_as_unknown(estimator->source->vocabulary, context);
        estimator->word_count = context->follower_count - 1;
    }
    /* Only for the children to measure exposures with. */
    for (size_t i = 0; i < context->follower_count && context->total > 0; i++)
        context->followers[i].probability = context->followers[i].count / context->total;
}

/* The parent's probability of the words that are not listed here. */
static double remainder_in_parent(const struct tree_context *context)
{
    double listed = 0;
    for (size_t i = 0; i < context->follower_count; i++)
        listed += tree_follower_of(context->parent, context->followers[i].word)->probability;
    return at_least(LEAST_REMAINDER, 1 - listed);
}

/* What backs off from here is known to be none of the listed words. It is as if the parent had
 * been asked `flow` times, and every answer among those words had been thrown away unseen. */
static void hide_followers_from_parent(struct tree_context *context)
{
    struct tree_context *parent = context->parent;
    const double flow = context->unlisted_count / remainder_in_parent(context);
    parent->flow_in_children += flow - context->unlisted_count;
    for (size_t i = 0; i < context->follower_count; i++)
        tree_follower_of(parent, context->followers[i].word)->flow_in_children += flow;
}

static void recount_followers(const struct prune_source *source, struct tree_context *context)
{
    context->total = context->unlisted_count;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        /* As in Kneser-Ney, a longer n-gram leaves its suffix one occurrence. */
        const double left = source->is_counted ? 1 : EXPECTED_SHARE_LEFT * follower->count;
        if (context->parent)
            tree_follower_of(context->parent, follower->word)->count_in_children +=
                follower->count - left;
        follower->count = at_least(0, follower->count - follower->count_in_children);
        context->total += follower->count;
    }
}

static void write_kept_followers(void *state, struct tree_context *context)
{
    struct estimator *estimator = state;
    if (!context->follower_count)
        return;
    recount_followers(estimator->source, context);
    if (context->parent)
        hide_followers_from_parent(context);
    const double flow = context->total + context->flow_in_children;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        follower->exposure =
            flow > 0 ? (float)at_least(LEAST_EXPOSURE, 1 - follower->flow_in_children / flow) : 1;
    }
    tree_writer_put(&estimator->tree, context);
}

static double lower_probability(const struct estimator *estimator,
                                const struct tree_context *context, word_id word)
{
    if (context->parent)
        return tree_follower_of(context->parent, word)->probability;
    return word == estimator->source->vocabulary->start ? 0 : 1 / (double)estimator->word_count;
}

/* Sets the followers' probabilities, and returns the back-off weight. */
static double set_probabilities(const struct estimator *estimator, struct tree_context *context)
{
    struct tree_follower *followers = context->followers;
    double taken = context->unlisted_discount, remainder = 1, sum = 0;
    for (size_t i = 0; i < context->follower_count; i++)
        taken += prune_source_discount(estimator->source, context, followers[i].count);
    if (!(context->total > 0))
        taken = 1; /* nothing is known of this context, so it backs off wholly */
    for (size_t i = 0; i < context->follower_count; i++) {
        const double count = followers[i].count;
        const double lower = lower_probability(estimator, context, followers[i].word);
        const double kept = count - prune_source_discount(estimator->source, context, count);
        followers[i].probability = (kept + taken * lower) / followers[i].exposure;
        sum += followers[i].probability;
        remainder -= lower;
    }
    double weight = taken;
    if (context->follower_count < estimator->word_count && remainder > LEAST_REMAINDER) {
        weight += at_least(0, context->unlisted_count - context->unlisted_discount) / remainder;
        sum += weight * remainder;
    }
    for (size_t i = 0; i < context->follower_count; i++)
        followers[i].probability /= sum;
    return weight / sum;
}

static void describe_kept_words(struct estimator *estimator, const struct tree_context *root)
{
    const struct prune_source *source = estimator->source;
    const struct vocabulary *vocabulary = source->vocabulary;
    struct description_settings settings = source->settings;
    settings.part_count = 1;
    struct description_writer *writer = description_writer_create(estimator->prefix, settings);
    for (size_t i = 0; i < root->follower_count; i++) {
        const word_id word = root->followers[i].word;
        const struct described_word described = {
            vocabulary_word(vocabulary, word), vocabulary_spelling(vocabulary, word),
            vocabulary_count(vocabulary, word), (float)root->followers[i].probability,
            source->is_counted ? 0 : source->description.flags[word]};
        estimator->new_ids[word] = description_writer_add(writer, described);
    }
    description_writer_commit(writer);
}

static void describe_context(void *state, struct tree_context *context)
{
    struct estimator *estimator = state;
    struct backoff_context *described = &estimator->described;
    described->weight = (float)set_probabilities(estimator, context);
    if (!context->parent) {
        describe_kept_words(estimator, context);
        return;
    }
    described->length = context->length;
    described->words[context->length - 1] = estimator->new_ids[context->words[context->length - 1]];
    described->follower_count = context->follower_count;
    for (size_t i = 0; i < context->follower_count; i++)
        described->followers[i] =
            (struct backoff_follower){estimator->new_ids[context->followers[i].word],
                                      (float)context->followers[i].probability};
    context_writer_put(estimator->contexts, described);
}

static void cut_tree(struct estimator *estimator, const struct string_list *ranked)
{
    const struct tree_shape shape = prune_source_shape(estimator->source);
    char *prefix = format_string("%s.kept", estimator->prefix);
    estimator->tree = tree_writer_create(prefix, shape.order);
    tree_visit_files(ranked, shape,
                     (struct tree_visitor){cut_followers, write_kept_followers, estimator});
    tree_writer_finish_scratch(&estimator->tree);
    free(prefix);
}

static void describe_tree(struct estimator *estimator)
{
    const struct tree_shape shape = prune_source_shape(estimator->source);
    estimator->new_ids = allocate((size_t)shape.vocabulary->size + 1, sizeof(word_id));
    estimator->described.followers =
        allocate(estimator->word_count + 1, sizeof *estimator->described.followers);
    estimator->contexts = context_writer_create(estimator->prefix, 0, shape.order);
    tree_visit_files(&estimator->tree.scratch_paths, shape,
                     (struct tree_visitor){describe_context, NULL, estimator});
    context_writer_commit(estimator->contexts);
    free(estimator->described.followers);
    free(estimator->new_ids);
}

static bool keeps_whole_description(const struct ranked_ngrams *ranked, uint64_t ngrams)
{
    const struct prune_source *source = ranked->source;
    uint64_t all = source->vocabulary->size;
    if (source->is_counted)
        return false;
    for (unsigned order = MIN_ORDER; order <= source->settings.order; order++)
        all += description_size(&source->description, order).ngrams;
    return ngrams >= all;
}

static void copy_description(const struct description *description, const char *prefix)
{
    struct description_settings settings = description->settings;
    settings.part_count = 1;
    struct description_writer *words = description_writer_create(prefix, settings);
    for (word_id word = 1; word <= description->vocabulary.size; word++)
        description_writer_add(words, description_word(description, word));
    description_writer_commit(words);
    struct context_writer *contexts = context_writer_create(prefix, 0, settings.order);
    struct backoff_walk *walk = backoff_walk_open(description, settings.order);
    for (const struct backoff_context *context; (context = backoff_walk_next(walk));)
        context_writer_put(contexts, context);
    backoff_walk_close(walk);
    context_writer_commit(contexts);
}

void estimate_pruned_model(const struct ranked_ngrams *ranked, uint64_t ngrams, const char *prefix)
{
    /* Counts give the whole model back exactly, but expected counts only nearly. */
    if (keeps_whole_description(ranked, ngrams)) {
        copy_description(&ranked->source->description, prefix);
        return;
    }
    struct estimator estimator = {
        .source = ranked->source, .cut = cut_after(ranked->histogram, ngrams), .prefix = prefix};
    cut_tree(&estimator, &ranked->tree);
    describe_tree(&estimator);
    tree_writer_discard(&estimator.tree);
}

void ranked_ngrams_check_budget(const struct ranked_ngrams *ranked, uint64_t most_ngrams)
{
    const bool are_words = ranked->least_count > MARKER_COUNT;
    if (most_ngrams < ranked->least_count)
        fail("--max-ngrams %" PRIu64 " is too small: the %s alone are %" PRIu64
             " n-grams; give at least that%s",
             most_ngrams, are_words ? "words" : "markers", ranked->least_count,
             are_words ? ", or a smaller vocabulary" : "");
}

struct ranked_ngrams ranked_ngrams_open(const struct prune_source *source, const char *prefix)
{
    struct ranked_ngrams ranked = {.source = source};
    for (unsigned order = 1; order <= source->settings.order; order++)
        string_list_add(&ranked.tree, format_string("%s.%u", prefix, order));
    char *path = format_string("%s.priorities", prefix);
    ranked.histogram = priority_histogram_read((const char *[]){path}, 1);
    ranked.count = priority_histogram_count(ranked.histogram, PRIORITY_LOWEST);
    ranked.least_count = priority_histogram_count(ranked.histogram, PRIORITY_ALWAYS);
    free(path);
    return ranked;
}

void ranked_ngrams_close(struct ranked_ngrams *ranked)
{
    string_list_free_all(&ranked->tree);
    free(ranked->histogram);
}
