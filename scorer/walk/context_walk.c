#include "scorer/walk/context_walk.h"

#include "common/cpu.h"
#include "common/memory.h"
#include "common/progress.h"

enum {
    CONTEXTS_PER_PROGRESS_REPORT = 1 << 16
};

static size_t by_word_bytes(const struct merged_model *model)
{
    return (model->vocabulary.size + 1) * sizeof(double);
}

static size_t reader_bytes(const struct merged_model *model, unsigned max_order)
{
    return (max_order - 1) * model->shards.count * BLOCK_BYTES;
}

/* Blames whichever takes more: the shards' buffers or the tables by word. */
static _Noreturn void fail_for_memory(const struct merged_model *model, unsigned max_order)
{
    size_t shard_bytes = reader_bytes(model, max_order);
    if (shard_bytes > (max_order - 1) * sizeof(struct follower) * model->vocabulary.size)
        shard_set_fail_too_many(model->shards, shard_bytes, model->memory_bytes);
    vocabulary_fail_too_large(&model->vocabulary, model->memory_bytes);
}

void context_walk_open(struct context_walk *walk, const struct merged_model *model,
                       unsigned max_order, size_t memory_bytes)
{
    size_t levels = max_order - 1;
    size_t fixed_bytes = reader_bytes(model, max_order) + (levels - 1) * by_word_bytes(model);
    if (fixed_bytes >= memory_bytes)
        fail_for_memory(model, max_order);
    size_t capacity = min_u64(model->vocabulary.size,
                              (memory_bytes - fixed_bytes) / levels / sizeof(struct follower));
    *walk = (struct context_walk){
        .max_order = max_order,
        .current_order = 1,
        .width = key_width_for((max_order - 1) * model->vocabulary.word_bits),
        .follower_capacity = capacity,
        .memory_bytes = fixed_bytes + levels * capacity * sizeof(struct follower)};
    for (unsigned order = MIN_ORDER; order <= max_order; order++) {
        struct context *context = &walk->contexts[order];
        context->order = order;
        context->model = model;
        context->shorter = order > MIN_ORDER ? context - 1 : NULL;
        context->followers = pages_allocate(capacity * sizeof *context->followers);
        context->by_word = order < max_order ? pages_allocate(by_word_bytes(model)) : NULL;
        context->lower = context->shorter ? context->shorter->by_word : model->totals.probabilities;
        shard_reader_open(&context->reader, model->shards, order);
    }
}

void context_walk_close(struct context_walk *walk)
{
    for (unsigned order = MIN_ORDER; order <= walk->max_order; order++) {
        struct context *context = &walk->contexts[order];
        pages_free(context->followers, walk->follower_capacity * sizeof *context->followers);
        pages_free(context->by_word, by_word_bytes(context->model));
        shard_reader_close(&context->reader);
    }
}

ALWAYS_INLINE void read_context(struct context *context, size_t capacity, enum key_width width)
{
    const struct vocabulary *vocabulary = &context->model->vocabulary;
    const unsigned word_bits = vocabulary->word_bits & 31;
    const word_id end_marker = vocabulary->end, skip_marker = vocabulary->skip;
    const word_id unknown_marker = vocabulary->unknown;
    struct shard_reader *reader = &context->reader;
    const word_id pivot = reader->pivot;
    const gram_key earlier_words = gram_key_shift_down(reader->stream.gram.rest, word_bits, width);
    const struct key_halves end =
        key_halves_of(gram_key_shift_up(earlier_words + 1, word_bits, width), width);
    struct follower *followers = context->followers;
    struct shard_decoder decoder = shard_reader_begin_batch(reader, width);
    const double *lower = context->lower;
    uint64_t support = 0;
    size_t count = 0;
    do {
        if (UNLIKELY(count == capacity))
            fail_for_memory(context->model, context->model->order);
        word_id word = gram_key_last_word(decoder.gram.rest.low, word_bits);
        followers[count].counts[RAW_COUNTS] = decoder.gram.count;
        followers[count].counts[ADJUSTED_COUNTS] = decoder.adjusted;
        followers[count++].word = word;
        __builtin_prefetch(&lower[count <= LOWER_LOOK_AHEAD ? word : NO_WORD]);
        support += decoder.gram.count *
                   ((word != end_marker) & (word != skip_marker) & (word != unknown_marker));
    } while (shard_decode_in_pivot(reader, &decoder, width) &&
             key_halves_less(decoder.gram.rest, end, width));
    shard_reader_end_batch(reader, decoder);
    if (context->followers[count - 1].word > vocabulary->size)
        fail_damaged(reader->paths[reader->current], "it does not fit the vocabulary");
    context->pivot = pivot;
    context->earlier_words = earlier_words;
    context->follower_count = count;
    context->support = support;
    context->is_smoothed = false;
    context->weights[RAW_COUNTS].total = context->weights[ADJUSTED_COUNTS].total = 0;
    context->serial++;
}

ALWAYS_INLINE bool next_backs_off_to_current(const struct context *context, enum key_width width)
{
    const unsigned two_words = 2 * (context->model->vocabulary.word_bits & 31);
    return context->reader.pivot == context->shorter->pivot &&
           gram_key_shift_down(context->reader.stream.gram.rest, two_words, width) ==
               gram_key_fit(context->shorter->earlier_words, width);
}

ALWAYS_INLINE struct context *next_context(struct context_walk *walk, enum key_width width)
{
    struct context *context = &walk->contexts[min_u64(walk->current_order + 1, walk->max_order)];
    while (context->shorter && !next_backs_off_to_current(context, width))
        context = context->shorter;
    if (shard_reader_at_end(&context->reader))
        return NULL;
    read_context(context, walk->follower_capacity, width);
    walk->current_order = context->order;
    if (context->order == walk->max_order && context->serial % CONTEXTS_PER_PROGRESS_REPORT == 0)
        progress_report(shard_reader_position(&context->reader), context->reader.bytes);
    return context;
}

HOT_LOOPS struct context *context_walk_next(struct context_walk *walk)
{
    return walk->width == NARROW_KEYS ? next_context(walk, NARROW_KEYS)
                                      : next_context(walk, WIDE_KEYS);
}

void context_words(const struct context *context, word_id *words)
{
    const unsigned word_bits = context->model->vocabulary.word_bits;
    gram_key earlier = context->earlier_words;
    for (unsigned i = 0; i + 2 < context->order; i++) {
        words[i] = gram_key_last_word(earlier, word_bits);
        earlier = gram_key_drop_word(earlier, word_bits);
    }
    words[context->order - 2] = context->pivot;
}

struct follower *context_find_follower(const struct context *context, word_id word)
{
    size_t low = 0;
    for (size_t left = context->follower_count; left > 1; left -= left / 2)
        low += (left / 2) & -(size_t)(context->followers[low + left / 2].word <= word);
    return context->followers[low].word == word ? &context->followers[low] : NULL;
}

ALWAYS_INLINE struct context_weights weigh(const struct context *context, enum count_kind kind)
{
    struct follower_tally tally = {0};
    for (size_t i = 0; i < context->follower_count; i++)
        follower_tally_add(&tally, context->followers[i].counts[kind]);
    return context_weights_of(&tally, context_discounts(context, kind));
}

struct context_weights context_weigh(struct context *context, enum count_kind kind)
{
    if (context->weights[kind].total == 0)
        context->weights[kind] = weigh(context, kind);
    return context->weights[kind];
}

double context_probability(struct context *context, enum count_kind kind, word_id word)
{
    const struct follower *follower = context_find_follower(context, word);
    double lower = context->shorter ? context_probability(context->shorter, ADJUSTED_COUNTS, word)
                                    : context->model->totals.probabilities[word];
    return smoothed_probability(follower ? follower->counts[kind] : 0, context_weigh(context, kind),
                                context_discounts(context, kind), lower);
}

void context_index_followers(struct context *context)
{
    for (uint32_t i = 0; i < context->follower_count; i++)
        context->by_word[context->followers[i].word] = context->followers[i].probability;
}

HOT_LOOPS void context_smooth(struct context *context)
{
    if (context->is_smoothed)
        return;
    if (context->shorter && !context->shorter->is_smoothed)
        context_smooth(context->shorter);
    const struct discounts *discounts = context_discounts(context, ADJUSTED_COUNTS);
    struct context_weights weights = weigh(context, ADJUSTED_COUNTS);
    context->weights[ADJUSTED_COUNTS] = weights;
    for (size_t i = 0; i < context->follower_count; i++) {
        struct follower *follower = &context->followers[i];
        follower->probability =
            smoothed_probability(follower->counts[ADJUSTED_COUNTS], weights, discounts,
                                 context_lower_probability(context, i));
    }
    if (context->by_word)
        context_index_followers(context);
    context->is_smoothed = true;
}
