/* Scores a block of words in the `small` layout. It is all inline, to be compiled for two CPUs. */
#ifndef LIB_QUERY_TRIE_BLOCK_H
#define LIB_QUERY_TRIE_BLOCK_H

#include "lib/model/trie.h"
#include "lib/query/scorers.h"

enum {
    AHEAD_TURNS = 4,
    SHORT_LIST_BITS = 256, /* the prefetch of its start mostly covers it */
};

/* The first two are by the words' positions in the block, and the rest by their turn in `live`. */
struct trie_pass {
    uint32_t ngrams[BLOCK_WORDS]; /* the longest so far that ends here */
    uint32_t places[BLOCK_WORDS]; /* its place among its context's followers */
    unsigned live_count;
    uint16_t live[BLOCK_WORDS]; /* where a context of the current order may end */
    union {
        struct context_place place;
        struct trie_context context;
    } found[BLOCK_WORDS];
};

ALWAYS_INLINE void locate_contexts(const struct level *level, struct trie_pass *pass)
{
    unsigned count = 0;
    for (unsigned turn = 0; turn < pass->live_count; turn++) {
        uint16_t at = pass->live[turn];
        struct context_place place = trie_locate(level, pass->ngrams[at]);
        for (unsigned line = 0; line < 3; line++)
            bits_prefetch(level->groups, place.group + 512 * line);
        pass->live[count] = at;
        pass->found[count].place = place;
        count += trie_is_context(level, pass->ngrams[at]);
    }
    pass->live_count = count;
}

/* Every context's back-off is added now, and a match sets the sum back to 0. A word can match only
 * if it did in the order below, so only those stay live. */
ALWAYS_INLINE void read_contexts(const struct level *level, unsigned order,
                                 struct word_block *block, struct trie_pass *pass)
{
    unsigned count = 0;
    for (unsigned turn = 0; turn < pass->live_count; turn++) {
        uint16_t next = (uint16_t)(pass->live[turn] + 1);
        struct context_place place = pass->found[turn].place;
        struct group group = group_open(level, place);
        block->log10s[next] += group_backoff(level, &group);
        pass->live[count] = next;
        pass->found[count].place = place;
        count += block->lengths[next] == order;
    }
    for (unsigned turn = 0; turn < count; turn++) {
        struct context_place place = pass->found[turn].place;
        struct group group = group_open(level, place);
        pass->found[turn].context = group_context(level, place, &group);
        bits_prefetch(level->groups, pass->found[turn].context.list_start);
    }
    pass->live_count = count;
}

ALWAYS_INLINE void prefetch_search(const spillgram_model *model, const struct level *level,
                                   const struct trie_pass *pass, unsigned turn)
{
    const struct trie_context *context = &pass->found[turn].context;
    if (context->list_bits > SHORT_LIST_BITS)
        list_prefetch(trie_list(model, level, context), pass->places[pass->live[turn]]);
}

ALWAYS_INLINE void search_lists(const spillgram_model *model, unsigned order,
                                struct word_block *block, struct trie_pass *pass)
{
    const struct level *level = &model->levels[order - 1], *longer = level + 1;
    unsigned count = 0;
    for (unsigned turn = 0; turn < pass->live_count; turn++) {
        uint16_t at = pass->live[turn];
        if (turn + AHEAD_TURNS < pass->live_count)
            prefetch_search(model, level, pass, turn + AHEAD_TURNS);
        struct id_list list = trie_list(model, level, &pass->found[turn].context);
        if (!list_seek(&list, pass->places[at]))
            continue;
        uint32_t ngram = pass->found[turn].context.first + list.index;
        pass->places[at] = list.index;
        pass->ngrams[at] = ngram;
        block->lengths[at]++;
        block->log10s[at] = 0;
        bits_prefetch(longer->values, (uint64_t)ngram * longer->probability.bits);
        if (order + 1 < model->order)
            __builtin_prefetch(trie_entry(longer, ngram));
        pass->live[count] = at;
        count += block->continues[at + 1];
    }
    pass->live_count = count;
}

ALWAYS_INLINE void trie_score_block(const spillgram_model *model, struct word_block *block)
{
    struct trie_pass pass;
    pass.live_count = 0;
    for (uint16_t at = 0; at < block->count; at++) {
        pass.ngrams[at] = pass.places[at] = block->words[at];
        block->lengths[at] = 1;
        block->log10s[at] = 0;
        pass.live[pass.live_count] = at;
        pass.live_count += block->continues[at + 1];
    }
    for (unsigned order = 1; order < model->order && pass.live_count; order++) {
        locate_contexts(&model->levels[order - 1], &pass);
        read_contexts(&model->levels[order - 1], order, block, &pass);
        search_lists(model, order, block, &pass);
    }
    for (unsigned at = 0; at < block->count; at++) {
        const struct level *level = &model->levels[block->lengths[at] - 1];
        block->log10s[at] += scale_value(&level->probability, trie_code(level, pass.ngrams[at]));
    }
}

#endif
