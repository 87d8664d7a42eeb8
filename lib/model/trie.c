#include "lib/model/trie.h"

unsigned spillgram_trie_open_contexts(const spillgram_model *model, const uint32_t *ngrams,
                                      uint32_t count, struct open_context *contexts)
{
    struct context_place places[SPILLGRAM_MAX_ORDER];
    unsigned found = 0;
    for (; found < count && found + 1 < model->order; found++) {
        const struct level *level = &model->levels[found];
        if (ngrams[found] >= level->count || !trie_is_context(level, ngrams[found]))
            break;
        places[found] = trie_locate(level, ngrams[found]);
        bits_prefetch(level->groups, places[found].group);
    }
    for (unsigned i = 0; i < found; i++) {
        const struct level *level = &model->levels[i];
        struct group group = group_open(level, places[i]);
        struct trie_context context = group_context(level, places[i], &group);
        contexts[i] = (struct open_context){trie_list(model, level, &context), context.first,
                                            group_backoff(level, &group)};
    }
    return found;
}
