#include "lib/model/listing.h"

#include "lib/model/trie.h"

struct listing {
    const spillgram_model *model;
    void (*visit)(void *user, const struct listed_ngram *ngram);
    void *user;
    spillgram_word words[SPILLGRAM_MAX_ORDER];
    uint32_t listed[SPILLGRAM_MAX_ORDER];
};

/* `suffixes` has the numbers of the n-gram's suffixes, from its last word to itself. Each order's
 * n-grams must come up in their own sequence, so no pack can make this go round. */
static bool list_from(struct listing *listing, const uint32_t *suffixes, unsigned order)
{
    const spillgram_model *model = listing->model;
    const struct level *level = &model->levels[order - 1];
    if (suffixes[0] >= model_word_count(model) ||
        suffixes[order - 1] != listing->listed[order - 1]++)
        return false;
    struct open_context contexts[SPILLGRAM_MAX_ORDER];
    bool is_context = order < model->order && trie_is_context(level, suffixes[order - 1]) &&
                      spillgram_trie_open_contexts(model, suffixes, order, contexts) == order;
    float log10 = scale_value(&level->probability, trie_code(level, suffixes[order - 1]));
    listing->words[order - 1] = suffixes[0];
    struct listed_ngram ngram = {order, listing->words,
                                 order == 1 && suffixes[0] == model->start ? LOG10_OF_ZERO : log10,
                                 is_context ? contexts[order - 1].backoff : 0, is_context};
    listing->visit(listing->user, &ngram);

    for (uint32_t follower = 0; is_context && follower < contexts[order - 1].list.count;
         follower++) {
        uint32_t longer[SPILLGRAM_MAX_ORDER], place = follower;
        for (unsigned length = order; length > 0; length--) {
            if (place >= contexts[length - 1].list.count)
                return false;
            longer[length] = contexts[length - 1].first + place;
            place = list_at(&contexts[length - 1].list, place);
        }
        longer[0] = place;
        if (!list_from(listing, longer, order + 1))
            return false;
    }
    return true;
}

spillgram_status spillgram_list_ngrams(const spillgram_model *model,
                                       void (*visit)(void *user, const struct listed_ngram *ngram),
                                       void *user)
{
    if (model->layout != PACK_SMALL)
        return SPILLGRAM_ONLY_SCORES;
    struct listing listing = {.model = model, .visit = visit, .user = user};
    for (spillgram_word word = 0; word < model_word_count(model); word++)
        if (!list_from(&listing, &word, 1))
            return SPILLGRAM_DAMAGED;
    for (unsigned index = 0; index < model->order; index++)
        if (listing.listed[index] != model->levels[index].count)
            return SPILLGRAM_DAMAGED;
    return SPILLGRAM_OK;
}
