#include "common/backoff/contexts.h"

#include "common/merge_queue.h"

#include <stdlib.h>

static const struct block_format contexts_format = {"CTXS", 1};

enum {
    FOLLOWERS_PER_RECORD = 256,
    ID_MAX_BYTES = 5,
    FOLLOWER_MAX_BYTES = ID_MAX_BYTES + sizeof(float),
    HEAD_MAX_BYTES = 1 + MAX_ORDER * ID_MAX_BYTES + sizeof(float) + ID_MAX_BYTES,
};

enum {
    CONTEXTS_SECTION,
    SIZE_SECTION,
    SECTION_COUNT,
};

static char *part_path(const char *prefix, unsigned order, size_t part)
{
    return format_string("%s.%u.%zu", prefix, order, part);
}

struct description_size description_size(const struct description *description, unsigned order)
{
    if (order == 1)
        return (struct description_size){description->vocabulary.size, 1};
    struct description_size size = {0};
    for (size_t part = 0; part < description->settings.part_count; part++) {
        char *path = part_path(description->prefix, order, part);
        struct block_reader reader = block_reader_open(
            block_file_section(path, &contexts_format, SIZE_SECTION, SECTION_COUNT));
        size.ngrams += block_reader_get_number(&reader);
        size.contexts += block_reader_get_number(&reader);
        block_reader_close(&reader);
        free(path);
    }
    return size;
}

struct order_writer {
    struct block_writer blocks;
    word_id previous[MAX_ORDER];
    struct description_size size;
};

struct context_writer {
    unsigned order;
    struct order_writer by_length[MAX_ORDER];
};

struct context_writer *context_writer_create(const char *prefix, size_t part, unsigned order)
{
    struct context_writer *writer = allocate(1, sizeof *writer);
    writer->order = order;
    for (unsigned length = 1; length < order; length++) {
        char *path = part_path(prefix, length + 1, part);
        writer->by_length[length].blocks = block_writer_create(path, &contexts_format);
        free(path);
    }
    return writer;
}

static uint8_t *put_head(uint8_t *to, word_id *previous, const struct backoff_context *context)
{
    unsigned shared = 0;
    while (shared + 1 < context->length && context->words[shared] == previous[shared])
        shared++;
    *to++ = (uint8_t)shared;
    to = varint_put(to, context->words[shared] - previous[shared]);
    for (unsigned i = shared + 1; i < context->length; i++)
        to = varint_put(to, context->words[i]);
    memcpy(previous, context->words, sizeof context->words);
    to = mempcpy(to, &context->weight, sizeof context->weight);
    return varint_put(to, context->follower_count);
}

void context_writer_put(struct context_writer *writer, const struct backoff_context *context)
{
    struct order_writer *out = &writer->by_length[context->length];
    const size_t count = context->follower_count;
    const size_t room = HEAD_MAX_BYTES + min_u64(count, FOLLOWERS_PER_RECORD) * FOLLOWER_MAX_BYTES;
    uint8_t *to = put_head(block_writer_reserve(&out->blocks, room), out->previous, context);
    word_id previous = NO_WORD;
    for (size_t i = 0; i < count; i++) {
        const struct backoff_follower follower = context->followers[i];
        if (UNLIKELY(i && i % FOLLOWERS_PER_RECORD == 0)) {
            out->blocks.cursor = to;
            to = block_writer_reserve(&out->blocks, room);
        }
        to = varint_put(to, follower.word - previous);
        to = mempcpy(to, &follower.probability, sizeof follower.probability);
        previous = follower.word;
    }
    out->blocks.cursor = to;
    out->size.ngrams += count;
    out->size.contexts++;
}

void context_writer_commit(struct context_writer *writer)
{
    for (unsigned length = 1; length < writer->order; length++) {
        struct order_writer *out = &writer->by_length[length];
        block_writer_end_section(&out->blocks);
        block_writer_put_number(&out->blocks, out->size.ngrams);
        block_writer_put_number(&out->blocks, out->size.contexts);
        block_writer_end_and_commit(&out->blocks);
    }
    free(writer);
}

/* A part whose next context's words have been read, and nothing after them. */
struct waiting_part {
    word_id words[MAX_ORDER];
    struct block_reader blocks;
    char *path;
};

struct context_reader {
    struct backoff_context context;
    size_t follower_capacity;
    word_id last_word;
    struct waiting_part *parts;
    size_t part_count;
    struct merge_queue queue;
};

static bool has_lower_pivot(const void *a, const void *b)
{
    return (*(struct waiting_part *const *)a)->words[0] <
           (*(struct waiting_part *const *)b)->words[0];
}

ALWAYS_INLINE bool read_words(struct waiting_part *part, unsigned length)
{
    if (!block_reader_has_record(&part->blocks))
        return false;
    const uint8_t *from = part->blocks.cursor;
    const unsigned shared = (unsigned)min_u64(*from++, length - 1);
    part->words[shared] += (word_id)varint_get(&from);
    for (unsigned i = shared + 1; i < length; i++)
        part->words[i] = (word_id)varint_get(&from);
    part->blocks.cursor = from;
    return true;
}

static struct context_reader *context_reader_open_parts(const struct description *description,
                                                        unsigned order, size_t first, size_t count)
{
    struct context_reader *reader = allocate(1, sizeof *reader);
    reader->context.length = order - 1;
    reader->last_word = description->vocabulary.size;
    reader->part_count = count;
    reader->parts = allocate(count, sizeof *reader->parts);
    for (size_t i = 0; i < count; i++) {
        struct waiting_part *part = &reader->parts[i];
        part->path = part_path(description->prefix, order, first + i);
        part->blocks = block_reader_open(
            block_file_section(part->path, &contexts_format, CONTEXTS_SECTION, SECTION_COUNT));
        if (read_words(part, order - 1))
            merge_queue_add(&reader->queue, part, has_lower_pivot);
    }
    return reader;
}

struct context_reader *context_reader_open(const struct description *description, unsigned order)
{
    return context_reader_open_parts(description, order, 0, description->settings.part_count);
}

static void read_followers(struct context_reader *reader, struct waiting_part *part)
{
    struct backoff_context *context = &reader->context;
    const uint8_t *from = part->blocks.cursor + sizeof context->weight;
    memcpy(&context->weight, part->blocks.cursor, sizeof context->weight);
    const size_t count = context->follower_count = varint_get(&from);
    if (UNLIKELY(count > reader->follower_capacity))
        context->followers = grow_array(context->followers, &reader->follower_capacity, count,
                                        sizeof *context->followers);
    struct backoff_follower *followers = context->followers;
    word_id word = NO_WORD;
    for (size_t i = 0; i < count; i++, from += sizeof(float)) {
        if (UNLIKELY(i && i % FOLLOWERS_PER_RECORD == 0)) {
            part->blocks.cursor = from;
            if (!block_reader_has_record(&part->blocks))
                fail_damaged(part->path, "a section ends early");
            from = part->blocks.cursor;
        }
        followers[i].word = word += (word_id)varint_get(&from);
        memcpy(&followers[i].probability, from, sizeof(float));
    }
    part->blocks.cursor = from;
    if (UNLIKELY(word > reader->last_word))
        fail_damaged(part->path, "it does not fit the vocabulary");
}

const word_id *context_reader_peek(const struct context_reader *reader)
{
    return reader->queue.count ? ((struct waiting_part *)merge_queue_first(&reader->queue))->words
                               : NULL;
}

const struct backoff_context *context_reader_next(struct context_reader *reader)
{
    if (!reader->queue.count)
        return NULL;
    struct backoff_context *context = &reader->context;
    struct waiting_part *part = merge_queue_first(&reader->queue);
    memcpy(context->words, part->words, sizeof context->words);
    read_followers(reader, part);
    const bool has_more = read_words(part, context->length);
    if (!has_more || part->words[0] != context->words[0])
        merge_queue_settle(&reader->queue, has_more, has_lower_pivot);
    return context;
}

void context_reader_close(struct context_reader *reader)
{
    for (size_t i = 0; i < reader->part_count; i++) {
        block_reader_close(&reader->parts[i].blocks);
        free(reader->parts[i].path);
    }
    free(reader->parts);
    merge_queue_free(&reader->queue);
    free(reader->context.followers);
    free(reader);
}

struct backoff_walk {
    struct context_reader *readers[MAX_ORDER]; /* by length */
    unsigned max_length, length;
};

struct backoff_walk *backoff_walk_open_parts(const struct description *description,
                                             unsigned max_order, size_t first, size_t count)
{
    struct backoff_walk *walk = allocate(1, sizeof *walk);
    walk->max_length = max_order - 1;
    for (unsigned length = 1; length < max_order; length++) {
        walk->readers[length] = context_reader_open_parts(description, length + 1, first, count);
        if (length > 1)
            walk->readers[length]->context.shorter = &walk->readers[length - 1]->context;
    }
    return walk;
}

struct backoff_walk *backoff_walk_open(const struct description *description, unsigned max_order)
{
    return backoff_walk_open_parts(description, max_order, 0, description->settings.part_count);
}

static bool next_backs_off_to_current(const struct context_reader *reader)
{
    const struct backoff_context *shorter = reader->context.shorter;
    const word_id *next = context_reader_peek(reader);
    return next && word_ids_compare(next, shorter->words, shorter->length) == 0;
}

const struct backoff_context *backoff_walk_next(struct backoff_walk *walk)
{
    unsigned length = (unsigned)min_u64(walk->length + 1, walk->max_length);
    while (length > 1 && !next_backs_off_to_current(walk->readers[length]))
        length--;
    walk->length = length;
    return length ? context_reader_next(walk->readers[length]) : NULL;
}

void backoff_walk_close(struct backoff_walk *walk)
{
    for (unsigned length = 1; length <= walk->max_length; length++)
        context_reader_close(walk->readers[length]);
    free(walk);
}

size_t backoff_context_seek(const struct backoff_context *context, size_t from, word_id word)
{
    const struct backoff_follower *followers = context->followers;
    size_t step = 1;
    for (; from + step <= context->follower_count && followers[from + step - 1].word < word;
         step *= 2)
        from += step;
    for (size_t left = min_u64(step - 1, context->follower_count - from); left > 0;) {
        const size_t half = left / 2;
        const bool is_later = followers[from + half].word < word;
        from += is_later ? left - half : 0;
        left = half;
    }
    return from;
}

const struct backoff_follower *backoff_context_find(const struct backoff_context *context,
                                                    word_id word)
{
    const size_t place = backoff_context_seek(context, 0, word);
    const bool is_there = place < context->follower_count && context->followers[place].word == word;
    return is_there ? &context->followers[place] : NULL;
}

double backoff_context_probability(const struct description *description,
                                   const struct backoff_context *context, word_id word)
{
    double weight = 1;
    for (; context; context = context->shorter) {
        const struct backoff_follower *follower = backoff_context_find(context, word);
        if (follower)
            return weight * follower->probability;
        weight *= context->weight;
    }
    return weight * description->probabilities[word];
}
