#include "scorer/mix/open_contexts.h"

#include "common/memory.h"

#include <math.h>
#include <stdlib.h>

/* Of a sum of probabilities that were printed to seven digits. */
#define ROUNDING 2e-6
/* Rounded probabilities can sum to 1 or more, and an unseen word should still be possible. */
#define LEAST_LEFT 1e-7
/* A weight multiplies the shorter context's rounding errors too. */
#define LARGEST_WEIGHT 100
/* With less than this to back off to, the followers are all the words there are. */
#define NOTHING_LEFT 1e-6

void open_contexts_create(struct open_contexts *open, unsigned order, word_id word_count,
                          size_t other_bytes, size_t memory_bytes)
{
    const size_t ids = (size_t)word_count + 1;
    /* Followers cost memory only where they are touched, and long contexts have few. */
    const size_t needed_bytes =
        other_bytes + ids * (order * sizeof(uint32_t) + 2 * sizeof(struct backoff_follower));
    if (needed_bytes > memory_bytes)
        fail_needs_memory(needed_bytes, "a vocabulary of %u words needs %zu MB; raise --memory",
                          word_count, (needed_bytes >> 20) + 1);
    *open = (struct open_contexts){.order = order, .word_count = word_count};
    for (unsigned length = 0; length < order; length++) {
        struct open_context *level = &open->by_length[length];
        level->context.length = length;
        level->context.followers = allocate(ids, sizeof *level->context.followers);
        level->places = allocate(ids, sizeof *level->places);
    }
    for (word_id word = 1; word <= word_count; word++) {
        open_contexts_word(open, word)->word = word;
        open->by_length[0].places[word] = word - 1;
    }
    open->by_length[0].context.follower_count = word_count;
}

static double sum_of(const struct backoff_context *context)
{
    double sum = 0;
    for (size_t i = 0; i < context->follower_count; i++)
        sum += context->followers[i].probability;
    return sum;
}

static void scale_to(struct backoff_context *context, double total)
{
    const double sum = sum_of(context);
    for (size_t i = 0; i < context->follower_count && sum > 0; i++)
        context->followers[i].probability =
            (float)(context->followers[i].probability * total / sum);
}

void open_contexts_normalize_words(struct open_contexts *open)
{
    scale_to(&open->by_length[0].context, 1);
}

void open_contexts_begin_part(struct open_contexts *open, const char *prefix, size_t part)
{
    open->writer = context_writer_create(prefix, part, open->order);
}

/* `left` is what the followers leave of 1, here and in the shorter context. */
static void set_weight(struct backoff_context *context, double left, double left_in_shorter)
{
    if (left_in_shorter < NOTHING_LEFT) {
        scale_to(context, 1);
        context->weight = 1;
        return;
    }
    const double most = LARGEST_WEIGHT * left_in_shorter;
    if (left < LEAST_LEFT || left > most) {
        left = fmin(fmax(left, LEAST_LEFT), most);
        scale_to(context, 1 - left);
    }
    context->weight = (float)(left / left_in_shorter);
}

void open_contexts_put(struct open_contexts *open, unsigned length)
{
    struct open_context *level = &open->by_length[length];
    const struct open_context *shorter = level - 1;
    struct backoff_context *context = &level->context;
    double left = 1, left_in_shorter = 1;
    for (uint32_t i = 0; i < context->follower_count; i++) {
        const struct backoff_follower follower = context->followers[i];
        left -= follower.probability;
        left_in_shorter -= shorter->context.followers[shorter->places[follower.word]].probability;
        if (length + 1 < open->order)
            level->places[follower.word] = i;
    }
    const double backed_off = context->weight * left_in_shorter;
    if (fabs(backed_off - left) > ROUNDING) {
        /* Followers that were rounded up to 1 say nothing of what they leave. */
        if (backed_off > 0 && (open->is_only_rounded || left < LEAST_LEFT)) {
            left = backed_off / (1 - left + backed_off);
            scale_to(context, 1 - left);
        }
        set_weight(context, left, left_in_shorter);
    }
    context_writer_put(open->writer, context);
}

void open_contexts_commit(struct open_contexts *open)
{
    context_writer_commit(open->writer);
    for (unsigned length = 0; length < open->order; length++) {
        free(open->by_length[length].context.followers);
        free(open->by_length[length].places);
    }
}
