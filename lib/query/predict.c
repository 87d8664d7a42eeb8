/* The exact top K in the `small` layout.
 *
 * A word takes its probability from the longest context that it follows. So each context offers,
 * the longest first, those of its followers that the next longer one lacks. The words with a prefix
 * are in a row in every list. Nearly all fall below the K-th best so far, which shows in their
 * codes alone, and mostly in the maximum of a whole block. */
#include "lib/base/heap.h"
#include "lib/model/trie.h"

#include <math.h>

struct range {
    uint32_t first, end;
};

struct search {
    const spillgram_model *model;
    struct open_context contexts[SPILLGRAM_MAX_ORDER];
    unsigned context_count;
    spillgram_prediction *best; /* a heap, with the worst on top */
    size_t count, top;
};

static bool is_worse(const void *a, const void *b)
{
    const spillgram_prediction *first = a, *second = b;
    return first->log10 < second->log10 ||
           (first->log10 <= second->log10 && first->word > second->word);
}

#define WORST_FIRST ((struct heap_order){sizeof(spillgram_prediction), is_worse})

/* Returns whether the word got in. */
static bool offer(struct search *search, spillgram_prediction prediction)
{
    if (search->count < search->top) {
        search->best[search->count++] = prediction;
        heap_raise_last(search->best, search->count, WORST_FIRST);
        return true;
    }
    if (!is_worse(search->best, &prediction))
        return false;
    search->best[0] = prediction;
    heap_sink(search->best, search->count, 0, WORST_FIRST);
    return true;
}

/* The least code that reaches the worst word so far, or one past the last. */
static uint64_t code_needed(const struct search *search, const struct scale *scale, float backoff)
{
    if (search->count < search->top)
        return 0;
    uint64_t low = 0, high = (uint64_t)scale->last_code + 1;
    if (scale->bits == PACK_EXACT_BITS) { /* the codes beyond are not numbers */
        low = exact_code_of(-INFINITY);
        high = exact_code_of(INFINITY);
    }
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        float log10 = scale_value(scale, (uint32_t)middle) + backoff;
        if (log10 < search->best->log10)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first n-gram of the range whose code is at least `needed`, or the range's end. */
static uint32_t next_reaching(const struct level *level, struct range range, uint64_t needed)
{
    unsigned bits = level->probability.bits;
    for (uint32_t ngram = range.first; ngram < range.end;) {
        uint64_t block = ngram >> MAXIMUM_SHIFT;
        uint32_t block_end = (uint32_t)min_u64((block + 1) << MAXIMUM_SHIFT, range.end);
        if (bits_item(level->maxima, block, bits) >= needed)
            for (; ngram < block_end; ngram++)
                if (trie_code(level, ngram) >= needed)
                    return ngram;
        ngram = block_end;
    }
    return range.end;
}

/* Offers those `places` among the followers of the context of `length` words. */
static void offer_followers(struct search *search, unsigned length, struct range places)
{
    const struct level *level = &search->model->levels[length];
    uint32_t first = length ? search->contexts[length - 1].first : 0;
    struct id_list lists[SPILLGRAM_MAX_ORDER];
    for (unsigned i = 0; i <= length && i < search->context_count; i++)
        lists[i] = search->contexts[i].list;
    float backoff = 0;
    for (unsigned i = length; i < search->context_count; i++)
        backoff += search->contexts[i].backoff;

    uint64_t needed = code_needed(search, &level->probability, backoff);
    struct range rest = {first + places.first, first + places.end};
    for (; (rest.first = next_reaching(level, rest, needed)) < rest.end; rest.first++) {
        uint32_t place = rest.first - first, code = trie_code(level, rest.first);
        if (length < search->context_count && list_seek(&lists[length], place))
            continue;
        for (unsigned i = length; i-- > 0;)
            place = list_at(&lists[i], place);
        if (!spillgram_is_suggestible(search->model, place))
            continue;
        float log10 = scale_value(&level->probability, code) + backoff;
        /* Words come in byte order, so once one has lost a tie, the later ones would too. */
        needed = offer(search, (spillgram_prediction){place, log10})
                     ? code_needed(search, &level->probability, backoff)
                     : (uint64_t)code + 1;
    }
}

/* From places among the shorter context's followers to places in this list. */
static struct range narrow(struct id_list list, struct range places)
{
    list_seek(&list, places.first);
    uint32_t first = list.index;
    list_seek(&list, places.end);
    return (struct range){first, (uint32_t)max_u64(first, list.index)};
}

spillgram_status spillgram_predict(const spillgram_model *model, const spillgram_state *state,
                                   const char *prefix, size_t prefix_length, size_t top,
                                   spillgram_prediction *predictions, size_t *count)
{
    *count = 0;
    if (model->layout != PACK_SMALL)
        return SPILLGRAM_ONLY_SCORES;
    if (!top)
        return SPILLGRAM_OK;
    struct search search = {.model = model, .best = predictions, .top = top};
    search.context_count =
        spillgram_trie_open_contexts(model, state->internal, state->length, search.contexts);
    struct range ranges[SPILLGRAM_MAX_ORDER];
    ranges[0].first = spillgram_find_prefix(model, prefix, prefix_length, &ranges[0].end);
    ranges[0].end += ranges[0].first;
    for (unsigned i = 0; i < search.context_count; i++)
        ranges[i + 1] = narrow(search.contexts[i].list, ranges[i]);
    for (unsigned length = search.context_count + 1; length-- > 0;)
        offer_followers(&search, length, ranges[length]);
    for (size_t left = search.count; left > 1; left--)
        heap_pop(predictions, left, WORST_FIRST);
    *count = search.count;
    return SPILLGRAM_OK;
}
