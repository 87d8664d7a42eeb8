/* Scoring in the `small` layout. A state holds the numbers of its contexts, the shortest first. */
#include "lib/model/trie.h"
#include "lib/query/scorers.h"

float spillgram_trie_step(const spillgram_model *model, const spillgram_state *before,
                          spillgram_word word, spillgram_state *after, uint32_t *ngram_length)
{
    struct open_context contexts[SPILLGRAM_MAX_ORDER];
    unsigned context_count =
        spillgram_trie_open_contexts(model, before->internal, before->length, contexts);
    uint32_t ngrams[SPILLGRAM_MAX_ORDER] = {word};
    unsigned length = 1;
    for (uint32_t place = word; length <= context_count; length++) {
        struct open_context *context = &contexts[length - 1];
        if (!list_seek(&context->list, place))
            break;
        place = context->list.index;
        ngrams[length] = context->first + place;
    }
    const struct level *level = &model->levels[length - 1];
    uint32_t code = trie_code(level, ngrams[length - 1]);
    float backoff = 0;
    for (unsigned i = length - 1; i < context_count; i++)
        backoff += contexts[i].backoff;
    spillgram_word words[SPILLGRAM_MAX_ORDER] = {word};
    memcpy(words + 1, before->words, sizeof before->words);
    *after = (spillgram_state){0};
    for (unsigned i = 0; i < length && i + 1 < model->order; i++) {
        if (!trie_is_context(&model->levels[i], ngrams[i]))
            break;
        after->words[i] = words[i];
        after->internal[after->length++] = ngrams[i];
    }
    *ngram_length = length;
    return scale_value(&level->probability, code) + backoff;
}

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

ALWAYS_INLINE void search_lists(const spillgram_model *model, unsigned order,
                                struct word_block *block, struct trie_pass *pass)
{
    const struct level *level = &model->levels[order - 1], *longer = level + 1;
    unsigned count = 0;
    for (unsigned turn = 0; turn < pass->live_count; turn++) {
        uint16_t at = pass->live[turn];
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

void spillgram_trie_score_block(const spillgram_model *model, struct word_block *block)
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
        const struct level level = model->levels[order - 1];
        locate_contexts(&level, &pass);
        read_contexts(&model->levels[order - 1], order, block, &pass);
        search_lists(model, order, block, &pass);
    }
    for (unsigned at = 0; at < block->count; at++) {
        const struct level *level = &model->levels[block->lengths[at] - 1];
        block->log10s[at] += scale_value(&level->probability, trie_code(level, pass.ngrams[at]));
    }
}
