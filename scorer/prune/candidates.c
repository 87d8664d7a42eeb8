#include "scorer/prune/candidates.h"

#include "common/memory.h"
#include "common/task_report.h"
#include "scorer/prune/gains.h"
#include "scorer/prune/priority.h"
#include "scorer/walk/context_walk.h"

#include <inttypes.h>
#include <stdlib.h>

struct finder {
    const struct prune_source *source;
    const struct candidate_settings *settings;
    struct gain_rules rules;
    uint16_t *word_priorities;         /* by word id */
    uint32_t most_priority[MAX_ORDER]; /* by length: that of the context's rarest word */
    struct priority_histogram *histogram;
    struct block_writer file;
};

static bool word_is_barred(const struct finder *finder, const struct tree_follower *word)
{
    return !cutoffs_keep_word(&finder->settings->cutoffs, finder->source->vocabulary, word->word);
}

static bool keeps_all_words(const struct finder *finder, const struct tree_context *root)
{
    const struct candidate_settings *settings = finder->settings;
    if (settings->word_rule != WORDS_IF_ROOM)
        return settings->word_rule == WORDS_ALL;
    uint64_t words = 0;
    for (size_t i = 0; i < root->follower_count; i++)
        words += !word_is_barred(finder, &root->followers[i]);
    const bool has_room = words <= settings->most_ngrams;
    if (settings->writes_words && words > settings->most_ngrams / 2)
        task_report_add_warning(
            has_room ? "the %" PRIu64 " words take more than half of --max-ngrams %" PRIu64
                       "; --vocab-size would leave more room for longer n-grams"
                     : "the %" PRIu64 " words do not fit --max-ngrams %" PRIu64
                       ", so the rarer ones are left out; --vocab-size says how many stay",
            words, settings->most_ngrams);
    return has_room;
}

/* A word gains one nat each time that it occurs. */
static void prioritize_words(struct finder *finder, struct tree_context *root)
{
    const bool keeps_all = keeps_all_words(finder, root);
    for (size_t i = 0; i < root->follower_count; i++) {
        struct tree_follower *word = &root->followers[i];
        if (word_is_barred(finder, word))
            word->priority = PRIORITY_NEVER;
        else if (keeps_all || vocabulary_is_marker(finder->source->vocabulary, word->word))
            word->priority = PRIORITY_ALWAYS;
        else
            word->priority = priority_of_gain(word->count);
        finder->word_priorities[word->word] = (uint16_t)word->priority;
    }
    finder->most_priority[0] = PRIORITY_ALWAYS;
}

/* An n-gram is worth no more than its rarest word, without which it cannot stay. */
static void limit_followers(struct finder *finder, struct tree_context *context)
{
    const unsigned length = context->length;
    const uint64_t most = min_u64(finder->most_priority[length - 1],
                                  finder->word_priorities[context->words[length - 1]]);
    finder->most_priority[length] = (uint32_t)most;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        follower->priority = (uint32_t)min_u64(most, finder->word_priorities[follower->word]);
    }
}

static void enter_context(void *state, struct tree_context *context)
{
    struct finder *finder = state;
    if (context->parent)
        limit_followers(finder, context);
    else
        prioritize_words(finder, context);
    prune_source_unlist(finder->source, context);
    gains_set(&finder->rules, context);
    if (!context->parent && !finder->settings->writes_words)
        return;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        if (context->parent)
            follower->priority =
                (uint32_t)min_u64(follower->priority, priority_of_gain(follower->gain));
        finder->histogram->ngrams[context->length + 1][follower->priority]++;
    }
    tree_file_put(&finder->file, context);
}

static struct finder finder_create(const struct prune_source *source,
                                   const struct candidate_settings *settings)
{
    char *path = format_string("%s.tree", settings->prefix);
    struct finder finder = {
        .source = source,
        .settings = settings,
        .rules = {.source = source, .is_for_small_pack = settings->is_for_small_pack},
        .word_priorities = allocate((size_t)source->vocabulary->size + 1, sizeof(uint16_t)),
        .histogram = allocate(1, sizeof *finder.histogram),
        .file = tree_file_create(path)};
    free(path);
    return finder;
}

static void finder_commit(struct finder *finder)
{
    char *path = format_string("%s.priorities", finder->settings->prefix);
    priority_histogram_write(finder->histogram, path);
    block_writer_end_and_commit(&finder->file);
    free(path);
    free(finder->histogram);
    free(finder->word_priorities);
}

void candidates_from_tree(const struct prune_source *source, const struct string_list *tree,
                          const struct candidate_settings *settings)
{
    struct finder finder = finder_create(source, settings);
    tree_visit_files(tree, prune_source_shape(source),
                     (struct tree_visitor){enter_context, NULL, &finder});
    finder_commit(&finder);
}

/* Most n-grams occur once and gain next to nothing. They are passed over where the others would
 * fill the budget one and a half times. */
static uint64_t least_count_worth_weighing(const struct totals_summary *summary,
                                           uint64_t most_ngrams)
{
    uint64_t repeated = 0;
    for (unsigned order = MIN_ORDER; order <= summary->order; order++)
        repeated += summary->grams[order] - summary->singletons[order];
    return repeated >= most_ngrams + most_ngrams / 2 ? 2 : 1;
}

static void enter_words(struct tree_walk *walk, const struct vocabulary *vocabulary)
{
    struct tree_context *root = tree_walk_prepare(walk, NULL, 0, vocabulary->size);
    for (word_id word = 1; word <= vocabulary->size; word++)
        tree_add_follower(
            root, word,
            word == vocabulary->start ? 0 : count_as_real(vocabulary_count(vocabulary, word)));
    tree_walk_enter(walk);
}

/* Returns false, and enters nothing, if no follower has the least count. */
static bool enter_counts(struct tree_walk *walk, const struct prune_source *source,
                         const struct context *counted, uint64_t least_count)
{
    struct follower_tally unlisted = {0};
    size_t listed = 0;
    for (size_t i = 0; i < counted->follower_count; i++) {
        const uint64_t count = counted->followers[i].counts[RAW_COUNTS];
        listed += count >= least_count;
        follower_tally_add(&unlisted, count >= least_count ? 0 : count);
    }
    if (!listed)
        return false;
    const unsigned length = counted->order - 1;
    word_id in_text[MAX_ORDER], words[MAX_ORDER];
    context_words(counted, in_text);
    for (unsigned i = 0; i < length; i++)
        words[i] = in_text[length - 1 - i];
    struct tree_context *context = tree_walk_prepare(walk, words, length, listed);
    context->unlisted_count = count_as_real(unlisted.total);
    context->unlisted_discount =
        context->unlisted_count *
        context_weights_of(&unlisted, &source->discounts[counted->order]).backoff;
    for (const struct follower *follower = counted->followers; context->follower_count < listed;
         follower++)
        if (follower->counts[RAW_COUNTS] >= least_count)
            tree_add_follower(context, follower->word, count_as_real(follower->counts[RAW_COUNTS]));
    tree_walk_enter(walk);
    return true;
}

void candidates_from_shards(const struct prune_source *source, struct string_list shards,
                            const struct candidate_settings *settings)
{
    struct merged_model model = source->counts;
    model.shards.prefixes = shards.items;
    model.shards.count = shards.count;
    const uint64_t least_count =
        least_count_worth_weighing(model.totals.summary, settings->most_ngrams);
    struct finder finder = finder_create(source, settings);
    struct tree_walk walk;
    tree_walk_open(&walk, prune_source_shape(source),
                   (struct tree_visitor){enter_context, NULL, &finder});
    enter_words(&walk, source->vocabulary);

    struct context_walk counts;
    context_walk_open(&counts, &model, model.order, source->memory_bytes / 2);
    /* Counts only fall on the way down, so a context that has no candidate has none below it. */
    unsigned highest_order = MIN_ORDER;
    for (const struct context *counted; (counted = context_walk_next(&counts));) {
        const unsigned order = counted->order;
        if (order <= highest_order)
            highest_order =
                order + enter_counts(&walk, source, counted,
                                     max_u64(least_count, settings->cutoffs.least_counts[order]));
    }
    context_walk_close(&counts);
    tree_walk_close(&walk);
    finder_commit(&finder);
}
