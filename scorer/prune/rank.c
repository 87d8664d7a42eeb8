/* Any part of an n-gram is a suffix of one of its prefixes. Prefixes lie elsewhere in the tree, so
 * a first walk sorts them into the tree's order. A second raises them, and then hands each priority
 * to the parent context, which holds the suffix. */
#include "scorer/prune/rank.h"

#include "common/backoff/ngram_sorter.h"
#include "common/memory.h"
#include "scorer/prune/priority.h"

#include <assert.h>
#include <stdlib.h>

struct ranker {
    const struct prune_source *source;
    uint32_t least_priority; /* raising only lifts the cut, so nothing below this can be kept */
    /* A row is a context, padded to `longest_context` words, a follower, and its priority. */
    struct ngram_sorter *prefixes;
    unsigned longest_context;
    const struct sorted_row *next_prefix;
    struct priority_histogram *histogram;
    struct tree_writer writer;
};

static void raise_priority(struct tree_follower *follower, uint64_t priority)
{
    follower->priority = (uint32_t)max_u64(follower->priority, priority);
}

/* A word needs no raising: no n-gram has a higher priority than its words. */
static void sort_prefixes(void *state, struct tree_context *context)
{
    struct ranker *ranker = state;
    uint64_t best = PRIORITY_NEVER;
    for (size_t i = 0; i < context->follower_count; i++)
        best = max_u64(best, context->followers[i].priority);
    if (best < ranker->least_priority)
        return;
    for (unsigned last = 0; last + 1 < context->length; last++) {
        word_id row[MAX_ORDER] = {NO_WORD};
        memcpy(row, &context->words[last + 1], (context->length - last - 1) * sizeof *row);
        row[ranker->longest_context] = context->words[last];
        ngram_sorter_add(ranker->prefixes, row, best);
    }
}

static bool next_prefix_follows(const struct ranker *ranker, const struct tree_context *context)
{
    return ranker->next_prefix && context->length <= ranker->longest_context &&
           memcmp(ranker->next_prefix->ids, context->words,
                  ranker->longest_context * sizeof(word_id)) == 0;
}

static void raise_prefixes(void *state, struct tree_context *context)
{
    struct ranker *ranker = state;
    struct tree_follower *follower = context->followers, *end = follower + context->follower_count;
    for (; next_prefix_follows(ranker, context);
         ranker->next_prefix = ngram_sorter_next(ranker->prefixes)) {
        const word_id word = ranker->next_prefix->ids[ranker->longest_context];
        while (follower < end && follower->word < word)
            follower++;
        assert(follower < end && follower->word == word);
        raise_priority(follower, ranker->next_prefix->value);
    }
}

static void raise_suffixes_and_write(void *state, struct tree_context *context)
{
    struct ranker *ranker = state;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct tree_follower *follower = &context->followers[i];
        if (follower->priority < ranker->least_priority) {
            follower->priority = PRIORITY_NEVER;
            continue;
        }
        ranker->histogram->ngrams[context->length + 1][follower->priority]++;
        if (context->length > 1)
            raise_priority(tree_follower_of(context->parent, follower->word), follower->priority);
    }
    prune_source_unlist(ranker->source, context);
    tree_writer_put(&ranker->writer, context);
}

static struct string_list paths_with_suffix(struct string_list prefixes, const char *suffix)
{
    struct string_list paths = {0};
    for (size_t i = 0; i < prefixes.count; i++)
        string_list_add(&paths, format_string("%s.%s", prefixes.items[i], suffix));
    return paths;
}

static uint32_t least_priority_within(struct string_list candidates, uint64_t most_ngrams)
{
    struct string_list paths = paths_with_suffix(candidates, "priorities");
    struct priority_histogram *histogram = priority_histogram_read(paths.items, paths.count);
    const uint32_t priority = cut_after(histogram, most_ngrams).priority;
    free(histogram);
    string_list_free_all(&paths);
    return priority;
}

void rank_ngrams(const struct prune_source *source, struct string_list candidates,
                 uint64_t most_ngrams, const char *prefix)
{
    const struct tree_shape shape = prune_source_shape(source);
    struct ranker ranker = {.source = source,
                            .least_priority = least_priority_within(candidates, most_ngrams),
                            .longest_context = shape.order > 2 ? shape.order - 2 : 0,
                            .histogram = allocate(1, sizeof *ranker.histogram),
                            .writer = tree_writer_create(prefix, shape.order)};
    ranker.prefixes = ngram_sorter_create(ranker.longest_context + 1, source->vocabulary->word_bits,
                                          source->memory_bytes / 3, prefix);
    struct string_list tree = paths_with_suffix(candidates, "tree");
    tree_visit_files(&tree, shape, (struct tree_visitor){sort_prefixes, NULL, &ranker});
    ranker.next_prefix = ngram_sorter_next(ranker.prefixes);
    tree_visit_files(&tree, shape,
                     (struct tree_visitor){raise_prefixes, raise_suffixes_and_write, &ranker});
    assert(!ranker.next_prefix);
    string_list_free_all(&tree);
    ngram_sorter_free(ranker.prefixes);

    char *path = format_string("%s.priorities", prefix);
    priority_histogram_write(ranker.histogram, path);
    tree_writer_commit(&ranker.writer);
    free(path);
    free(ranker.histogram);
}
