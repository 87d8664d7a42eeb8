#include "common/backoff/builder.h"

#include "common/backoff/contexts.h"
#include "common/backoff/ngram_sorter.h"
#include "common/bit_set.h"
#include "common/buffer.h"
#include "common/logarithm.h"

#include <inttypes.h>
#include <stdlib.h>

/* The probability of a prefix that may be missing. Being added last, it loses to a real n-gram. */
#define FILLER (-1.0f)

struct sorted_rows {
    struct ngram_sorter *sorter;
    const struct sorted_row *next;
};

/* The contexts of one length, and the one of them that is open. */
struct level {
    struct sorted_rows followers; /* by context, then word: the line, and the probability */
    struct sorted_rows weights;   /* by context: one for each n-gram of this length */
    struct backoff_context context;
    size_t capacity;
    /* Words that follow longer contexts but not this one. They wait after its followers. */
    size_t missing_count;
    uint64_t *missing;
};

struct builder {
    struct builder_settings settings;
    unsigned order;
    struct level levels[MAX_ORDER]; /* by length */
    word_id path[MAX_ORDER];
    /* Contexts that are no n-gram, by length. Only the first of the two passes looks for them. */
    struct ngram_sorter *orphans[MAX_ORDER];
    bool is_second_pass, has_orphans;
    uint64_t added_count;
};

float probability_of_log10(double logarithm)
{
    return logarithm < -37.9 ? 0 : (float)power_of_ten(logarithm);
}

static struct ngram_sorter *create_sorter(const struct builder *builder, unsigned length,
                                          double share)
{
    const struct description *description = builder->settings.description;
    return ngram_sorter_create(length, description->vocabulary.word_bits,
                               (size_t)(share * (double)builder->settings.memory_bytes),
                               description->prefix);
}

static void create_sorters(struct builder *builder)
{
    const uint64_t *sizes = builder->settings.sizes;
    double rows = 1;
    for (unsigned length = 1; length < builder->order; length++)
        rows += (double)sizes[length] + (double)sizes[length + 1];
    /* A quarter of the memory is left for merging, and for the open contexts. */
    const double share = 0.75 / rows;
    for (unsigned length = 1; length < builder->order; length++) {
        struct level *level = &builder->levels[length];
        level->followers.sorter =
            create_sorter(builder, length + 1, share * (double)sizes[length + 1]);
        level->weights.sorter = create_sorter(builder, length, share * (double)sizes[length]);
    }
}

struct builder *builder_create(struct builder_settings settings)
{
    struct builder *builder = allocate(1, sizeof *builder);
    builder->settings = settings;
    builder->order = settings.description->settings.order;
    for (unsigned length = 1; length < builder->order; length++) {
        struct level *level = &builder->levels[length];
        level->context.length = length;
        level->context.shorter = length > 1 ? &level[-1].context : NULL;
        level->missing = bit_set_create(settings.description->vocabulary.size);
        builder->orphans[length] = create_sorter(builder, length, 0.01);
    }
    create_sorters(builder);
    return builder;
}

/* `backwards` is the n-gram from its last word to its first. */
static void add_follower(struct builder *builder, const word_id *backwards, unsigned order,
                         uint64_t value)
{
    word_id key[MAX_ORDER];
    for (unsigned i = 1; i < order; i++)
        key[i - 1] = backwards[i];
    key[order - 1] = backwards[0];
    ngram_sorter_add(builder->levels[order - 1].followers.sorter, key, value);
}

void builder_add(struct builder *builder, const struct backoff_ngram *ngram, unsigned order,
                 uint64_t line)
{
    word_id backwards[MAX_ORDER] = {0};
    for (unsigned i = 0; i < order; i++)
        backwards[i] = ngram->words[order - 1 - i];
    if (order > 1)
        add_follower(builder, backwards, order,
                     (line > UINT32_MAX ? 0 : line << 32) | float_bits(ngram->probability));
    if (order < builder->order)
        ngram_sorter_add(builder->levels[order].weights.sorter, backwards,
                         float_bits(ngram->weight));
}

static _Noreturn void fail_repeated(const struct builder *builder, const struct sorted_row *row,
                                    unsigned length)
{
    const struct vocabulary *vocabulary = &builder->settings.description->vocabulary;
    struct buffer words = {0};
    for (unsigned i = length; i-- > 0; buffer_put_byte(&words, ' '))
        buffer_put(&words, vocabulary_word(vocabulary, row->ids[i]));
    buffer_put(&words, vocabulary_word(vocabulary, row->ids[length]));
    const uint64_t line = row->value >> 32;
    fail("%s%s: the %u-gram '%.200s' is listed twice; keep one of the two",
         builder->settings.source, line ? format_string(", line %" PRIu64, line) : "", length + 1,
         buffer_text(&words).bytes);
}

ALWAYS_INLINE bool next_is_on_path(const struct builder *builder, const struct sorted_rows *rows,
                                   unsigned length)
{
    return rows->next && word_ids_compare(rows->next->ids, builder->path, length) == 0;
}

ALWAYS_INLINE void advance(struct sorted_rows *rows)
{
    rows->next = ngram_sorter_next(rows->sorter);
}

ALWAYS_INLINE struct backoff_follower *follower_place(struct level *level, size_t place)
{
    if (UNLIKELY(place >= level->capacity))
        level->context.followers = grow_array(level->context.followers, &level->capacity, place + 1,
                                              sizeof *level->context.followers);
    return &level->context.followers[place];
}

static struct backoff_follower put_back(struct builder *builder,
                                        const struct backoff_context *context, word_id word)
{
    const double lower =
        backoff_context_probability(builder->settings.description, context->shorter, word);
    builder->added_count++;
    return (struct backoff_follower){word, (float)fmin(context->weight * lower, 1)};
}

static void open_context(struct builder *builder, unsigned length)
{
    struct level *level = &builder->levels[length];
    struct backoff_context *context = &level->context;
    const bool is_ngram = next_is_on_path(builder, &level->weights, length);
    memcpy(context->words, builder->path, sizeof context->words);
    context->weight = is_ngram ? float_of_bits(level->weights.next->value) : 1;
    while (next_is_on_path(builder, &level->weights, length))
        advance(&level->weights);
    size_t count = 0;
    for (; next_is_on_path(builder, &level->followers, length); advance(&level->followers)) {
        const struct sorted_row *row = level->followers.next;
        const struct backoff_follower follower = {row->ids[length], float_of_bits(row->value)};
        const bool is_filler = follower.probability == FILLER;
        if (count == 0 || context->followers[count - 1].word != follower.word)
            *follower_place(level, count++) =
                is_filler ? put_back(builder, context, follower.word) : follower;
        else if (!is_filler)
            fail_repeated(builder, row, length);
    }
    context->follower_count = count;
    if (count && !is_ngram && !builder->is_second_pass) {
        ngram_sorter_add(builder->orphans[length], context->words, 0);
        builder->has_orphans = true;
    }
}

static int compare_followers(const void *a, const void *b)
{
    return word_ids_compare(&((const struct backoff_follower *)a)->word,
                            &((const struct backoff_follower *)b)->word, 1);
}

static void take_in_missing(struct level *level)
{
    struct backoff_context *context = &level->context;
    for (; level->missing_count > 0; level->missing_count--)
        bit_set_remove(level->missing, context->followers[context->follower_count++].word);
    qsort(context->followers, context->follower_count, sizeof *context->followers,
          compare_followers);
}

static void find_missing_suffixes(struct builder *builder, const struct backoff_context *context,
                                  struct level *shorter)
{
    const struct backoff_context *known = &shorter->context;
    for (size_t i = 0, place = 0; i < context->follower_count; i++) {
        const word_id word = context->followers[i].word;
        place = backoff_context_seek(known, place, word);
        if ((place < known->follower_count && known->followers[place].word == word) ||
            bit_set_has(shorter->missing, word))
            continue;
        bit_set_add(shorter->missing, word);
        const struct backoff_follower suffix = put_back(builder, known, word);
        *follower_place(shorter, known->follower_count + shorter->missing_count++) = suffix;
    }
}

/* The least word that extends the path's first `length` in any row that is left; else NO_WORD. */
static word_id next_longer(const struct builder *builder, unsigned length)
{
    word_id least = END_OF_GRAMS;
    for (const struct level *level = &builder->levels[length + 1];
         level < &builder->levels[builder->order]; level++) {
        if (next_is_on_path(builder, &level->followers, length))
            least = (word_id)min_u64(least, level->followers.next->ids[length]);
        if (next_is_on_path(builder, &level->weights, length))
            least = (word_id)min_u64(least, level->weights.next->ids[length]);
    }
    return least == END_OF_GRAMS ? NO_WORD : least;
}

/* A context is written after the longer ones, which may add to its followers. Returns whether
 * there was anything to write. */
static bool build_context(struct builder *builder, unsigned length, struct context_writer *writer)
{
    struct level *level = &builder->levels[length];
    bool has_longer = false;
    open_context(builder, length);
    while ((builder->path[length] = next_longer(builder, length)) != NO_WORD)
        has_longer |= build_context(builder, length + 1, writer);
    if (level->missing_count)
        take_in_missing(level);
    if (!has_longer && !level->context.follower_count && level->context.weight == 1)
        return false;
    if (length > 1)
        find_missing_suffixes(builder, &level->context, level - 1);
    context_writer_put(writer, &level->context);
    return true;
}

static void write_contexts(struct builder *builder)
{
    const struct description *description = builder->settings.description;
    const size_t part_count = description->settings.part_count;
    struct context_writer **writers = allocate(part_count, sizeof(struct context_writer *));
    for (size_t part = 0; part < part_count; part++)
        writers[part] = context_writer_create(description->prefix, part, builder->order);
    for (unsigned length = 1; length < builder->order; length++) {
        advance(&builder->levels[length].followers);
        advance(&builder->levels[length].weights);
    }
    while ((builder->path[0] = next_longer(builder, 0)) != NO_WORD) {
        const struct text pivot = vocabulary_word(&description->vocabulary, builder->path[0]);
        build_context(builder, 1, writers[shard_of_word(pivot, part_count)]);
    }
    for (size_t part = 0; part < part_count; part++)
        context_writer_commit(writers[part]);
    for (unsigned length = 1; length < builder->order; length++) {
        ngram_sorter_free(builder->levels[length].followers.sorter);
        ngram_sorter_free(builder->levels[length].weights.sorter);
    }
    free(writers);
}

static void add_what_was_written(struct builder *builder)
{
    struct backoff_walk *walk = backoff_walk_open(builder->settings.description, builder->order);
    for (const struct backoff_context *context; (context = backoff_walk_next(walk));) {
        const struct level *level = &builder->levels[context->length];
        word_id key[MAX_ORDER];
        memcpy(key, context->words, sizeof key);
        ngram_sorter_add(level->weights.sorter, key, float_bits(context->weight));
        for (size_t i = 0; i < context->follower_count; i++) {
            key[context->length] = context->followers[i].word;
            ngram_sorter_add(level->followers.sorter, key,
                             float_bits(context->followers[i].probability));
        }
    }
    backoff_walk_close(walk);
}

/* A prefix belongs to another pivot than its n-gram, so it takes a second pass. */
static void put_back_prefixes(struct builder *builder)
{
    builder->is_second_pass = true;
    create_sorters(builder);
    add_what_was_written(builder);
    for (unsigned length = 2; length < builder->order; length++)
        for (const struct sorted_row *row; (row = ngram_sorter_next(builder->orphans[length]));)
            for (unsigned order = length; order > 1; order--)
                add_follower(builder, row->ids + length - order, order, float_bits(FILLER));
    write_contexts(builder);
}

uint64_t builder_commit(struct builder *builder)
{
    write_contexts(builder);
    if (builder->has_orphans)
        put_back_prefixes(builder);
    for (unsigned length = 1; length < builder->order; length++) {
        ngram_sorter_free(builder->orphans[length]);
        free(builder->levels[length].context.followers);
        free(builder->levels[length].missing);
    }
    const uint64_t added_count = builder->added_count;
    free(builder);
    return added_count;
}
