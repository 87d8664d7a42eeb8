#include "query/directory/suggest.h"

#include "common/bit_set.h"
#include "lib/base/heap.h"

#include <math.h>
#include <stdlib.h>

struct request {
    struct directory *directory;
    struct word_range range;
    struct chain chain;
};

struct candidate {
    double bound;
    double lower; /* the probability that the levels below give, if `has_lower` */
    uint64_t count;
    word_id word;
    bool has_lower, has_count;
};

/* The making of one level's list. */
struct search {
    const struct request *request;
    unsigned depth; /* the level's place in the chain */
    const struct level *level;
    word_id *lower_words; /* of the list below, sorted */
    size_t lower_count;
    double lower_ceiling; /* no word outside that list gets more from below */
    struct candidate *candidates;
    size_t candidate_count, candidate_capacity;
    struct ranking ranking;
};

static const struct suggestion_list *rank_level(const struct request *request, unsigned depth,
                                                size_t limit);

static bool has_higher_bound(const void *a, const void *b)
{
    return ((const struct candidate *)a)->bound > ((const struct candidate *)b)->bound;
}

static int compare_ids(const void *a, const void *b)
{
    word_id first = *(const word_id *)a, second = *(const word_id *)b;
    return (first > second) - (first < second);
}

static bool is_legacy(const struct request *request)
{
    return request->directory->smoothing == SMOOTHING_LEGACY && request->chain.length > 1;
}

/* The legacy rules have no smoothing at the unigram level, only each word's share of its counts. */
static double probability_at(const struct request *request, unsigned depth, uint64_t count,
                             double lower)
{
    const struct level *level = request->chain.levels[depth];
    if (depth == 0 && is_legacy(request))
        return count_as_real(count) / level->weights.total;
    return level_probability(level, count, lower);
}

/* What a word outside the list below gets from below. */
static double look_up_lower(const struct search *search, word_id word)
{
    const struct request *request = search->request;
    if (!is_legacy(request))
        return chain_probability(request->directory, &request->chain, search->depth, word);
    return probability_at(request, 0,
                          level_count(request->directory, request->chain.levels[0], word), 0);
}

/* Estimated discounts can leave a count of 1 or 2 more than a higher one. */
static double bound_of_unlisted(const struct search *search, double lower)
{
    uint64_t floor = search->level->floor;
    double bound = probability_at(search->request, search->depth, floor, lower);
    for (uint64_t count = 0; count < min_u64(floor, DISCOUNT_CLASSES); count++)
        bound = fmax(bound, probability_at(search->request, search->depth, count, lower));
    return bound;
}

static void add_candidate(struct search *search, struct candidate candidate)
{
    candidate.bound = candidate.has_count ? probability_at(search->request, search->depth,
                                                           candidate.count, candidate.lower)
                                          : bound_of_unlisted(search, candidate.lower);
    if (candidate.bound < search->ranking.cutoff)
        return;
    if (search->candidate_count == search->candidate_capacity)
        search->candidates = grow_array(search->candidates, &search->candidate_capacity,
                                        search->candidate_count + 1, sizeof candidate);
    search->candidates[search->candidate_count++] = candidate;
}

static void add_lower_list(struct search *search, const struct suggestion_list *lower)
{
    search->lower_count = lower->count;
    search->lower_words = allocate(lower->count, sizeof *search->lower_words);
    for (size_t i = 0; i < lower->count; i++) {
        struct candidate candidate = {
            .word = lower->words[i].word, .lower = lower->words[i].probability, .has_lower = true};
        candidate.has_count = level_knows_count(search->level, candidate.word, &candidate.count);
        add_candidate(search, candidate);
        search->lower_words[i] = candidate.word;
    }
    qsort(search->lower_words, lower->count, sizeof *search->lower_words, compare_ids);
}

static void consult_lower_level(struct search *search, size_t limit)
{
    const struct request *request = search->request;
    if (search->depth == 0) {
        search->lower_ceiling = probability_uniform(request->directory);
    } else if (!is_legacy(request)) {
        const struct suggestion_list *lower = rank_level(request, search->depth - 1, limit);
        search->lower_ceiling = lower->count ? lower->words[lower->count - 1].probability : 0;
        add_lower_list(search, lower);
    } else {
        /* Legacy scores depend on the length of the list below, and bigrams have no such list. */
        const struct suggestion_list *unigram = rank_level(request, 0, 1);
        search->lower_ceiling = unigram->count ? unigram->words[0].probability : 0;
        if (search->depth > 1)
            add_lower_list(search, rank_level(request, search->depth - 1,
                                              request->directory->model.default_top));
    }
}

/* Followers come in word order, and `next_lower` keeps step with them in `lower_words`. */
static void add_follower(struct search *search, struct counted_word follower, size_t *next_lower)
{
    while (*next_lower < search->lower_count && search->lower_words[*next_lower] < follower.word)
        ++*next_lower;
    bool is_in_lower_list =
        *next_lower < search->lower_count && search->lower_words[*next_lower] == follower.word;
    if (!is_in_lower_list && !bit_set_has(search->request->directory->barred, follower.word))
        add_candidate(search, (struct candidate){.word = follower.word,
                                                 .count = follower.count,
                                                 .has_count = true,
                                                 .lower = search->lower_ceiling,
                                                 .has_lower = search->depth == 0});
}

static void add_listed_followers(struct search *search)
{
    const struct level *level = search->level;
    size_t end = level_place_of(level, search->request->range.end), next_lower = 0;
    for (size_t i = level_place_of(level, search->request->range.first); i < end; i++)
        add_follower(search, level->listed[i], &next_lower);
}

static void add_unlisted_followers(struct search *search)
{
    struct follower_scan scan =
        level_scan(search->request->directory, search->level, search->request->range);
    size_t next_lower = 0;
    for (struct counted_word follower; level_scan_next(&scan, &follower);)
        if (follower.count <= search->level->floor)
            add_follower(search, follower, &next_lower);
}

/* They are the ids between the unigram level's followers. */
static void add_uncounted_words(struct search *search)
{
    const struct request *request = search->request;
    struct follower_scan scan = level_scan(request->directory, search->level, request->range);
    size_t next_lower = 0;
    struct counted_word counted = {.word = request->range.first - 1};
    for (bool has_more = true; has_more;) {
        word_id word = counted.word + 1;
        has_more = level_scan_next(&scan, &counted);
        for (; word < (has_more ? counted.word : request->range.end); word++)
            add_follower(search, (struct counted_word){0, word}, &next_lower);
    }
}

static void try_candidates(struct search *search)
{
    const struct heap_order by_bound = {sizeof(struct candidate), has_higher_bound};
    struct candidate *heap = search->candidates;
    heap_build(heap, search->candidate_count, by_bound);
    while (search->candidate_count > 0 && heap->bound >= search->ranking.cutoff) {
        uint64_t count = heap->has_count
                             ? heap->count
                             : level_count(search->request->directory, search->level, heap->word);
        double lower = heap->has_lower ? heap->lower : look_up_lower(search, heap->word);
        ranking_offer(&search->ranking, heap->word,
                      probability_at(search->request, search->depth, count, lower));
        heap_pop(heap, search->candidate_count--, by_bound);
    }
    search->candidate_count = 0;
    ranking_settle(&search->ranking);
}

static struct ranking search_level(const struct request *request, unsigned depth, size_t limit)
{
    struct search search = {.request = request,
                            .depth = depth,
                            .level = request->chain.levels[depth],
                            .ranking = ranking_in(allocate(ranking_memory_bytes(limit), 1), limit)};
    consult_lower_level(&search, limit);
    add_listed_followers(&search);
    try_candidates(&search);
    if (!search.level->lists_all &&
        bound_of_unlisted(&search, search.lower_ceiling) >= search.ranking.cutoff) {
        add_unlisted_followers(&search);
        try_candidates(&search);
    }
    if (depth == 0 && request->directory->has_uncounted_words &&
        probability_at(request, 0, 0, search.lower_ceiling) >= search.ranking.cutoff) {
        add_uncounted_words(&search);
        try_candidates(&search);
    }
    free(search.candidates);
    free(search.lower_words);
    return search.ranking;
}

static const struct suggestion_list *rank_level(const struct request *request, unsigned depth,
                                                size_t limit)
{
    const struct level *level = request->chain.levels[depth];
    limit = min_u64(limit, max_u64(1, request->range.end - request->range.first));
    struct cache_key key = level_key(CACHED_SUGGESTIONS, level->context, level->kind);
    key.parts[5] = request->range.first;
    key.parts[6] = request->range.end;
    key.parts[7] = (uint32_t)limit;
    struct suggestion_list *list = cache_find(request->directory->model.cache, &key);
    if (list)
        return list;

    struct ranking ranking = search_level(request, depth, limit);
    size_t bytes = ranking.count * sizeof *ranking.words;
    list = cache_add(request->directory->model.cache, &key, sizeof *list + bytes);
    *list = (struct suggestion_list){level->context, memcpy(list + 1, ranking.words, bytes),
                                     ranking.count};
    free(ranking.words);
    return list;
}

/* The JSON holds no context with an unknown or excluded word, or with <skip>. */
static unsigned usable_length(const struct directory *directory, struct context before)
{
    unsigned length = 0;
    while (length < before.length && length + 1 < directory->model.order &&
           (before.words[length] == directory->model.start ||
            !bit_set_has(directory->barred, before.words[length])))
        length++;
    return length;
}

static bool has_enough_support(struct directory *directory, struct context context)
{
    const struct level *level = level_get(directory, context, RAW_COUNTS);
    uint64_t least = context.length == 1 ? (uint64_t)directory->settings.min_bigram_count
                                         : (uint64_t)directory->settings.min_ngram_count;
    return level->total > 0 && level->support >= least;
}

static const struct suggestion_list *rank_context(struct directory *directory,
                                                  struct context context, struct word_range range,
                                                  size_t limit)
{
    struct request request = {directory, range, {.length = context.length + 1}};
    for (unsigned depth = 0; depth <= context.length; depth++) {
        bool is_raw = depth == context.length || (depth > 0 && is_legacy(&request));
        request.chain.levels[depth] = level_get(directory, context_cut(context, depth),
                                                is_raw ? RAW_COUNTS : ADJUSTED_COUNTS);
    }
    return rank_level(&request, context.length, limit);
}

struct suggestion_list suggest_from_directory(struct model *model, const struct context *before,
                                              struct text prefix, size_t top)
{
    struct directory *directory = directory_of(model);
    const struct word_range range = words_with_prefix(directory, prefix);
    for (unsigned length = usable_length(directory, *before); length > 0; length--) {
        struct context context = context_cut(*before, length);
        if (!has_enough_support(directory, context))
            continue;
        const struct suggestion_list *list = rank_context(directory, context, range, top);
        if (list->count > 0)
            return *list;
    }
    return *rank_context(directory, (struct context){0}, range, top);
}
