#include "scorer/prune/count_tree.h"

#include "common/memory.h"
#include "common/merge_queue.h"
#include "common/progress.h"

#include <assert.h>
#include <stdlib.h>

enum {
    HEAD_MAX_BYTES = 1 + (MAX_ORDER + 2) * VARINT_MAX_BYTES + sizeof(float),
    FOLLOWER_MAX_BYTES = 2 * VARINT_MAX_BYTES + sizeof(uint32_t),
    CONTEXTS_PER_PROGRESS_TICK = 1 << 16,
};

static const struct block_format tree_format = {"TREE", 1};

static void reserve_memory(struct tree_walk *walk, size_t bytes)
{
    walk->used_bytes += bytes;
    if (walk->used_bytes > walk->shape.memory_bytes)
        vocabulary_fail_too_large(walk->shape.vocabulary, walk->shape.memory_bytes);
}

static size_t list_bytes(const struct tree_walk *walk, size_t item_bytes)
{
    return ((size_t)walk->shape.vocabulary->size + 1) * item_bytes;
}

void tree_walk_open(struct tree_walk *walk, struct tree_shape shape, struct tree_visitor visitor)
{
    *walk = (struct tree_walk){.shape = shape, .visitor = visitor};
    for (unsigned length = 0; length < shape.order; length++) {
        struct tree_context *context = &walk->contexts[length];
        context->length = length;
        context->parent = length ? context - 1 : NULL;
        context->followers = pages_allocate(list_bytes(walk, sizeof *context->followers));
        if (length == 0 || length + 1 < shape.order) {
            reserve_memory(walk, list_bytes(walk, sizeof *context->places));
            context->places = pages_allocate(list_bytes(walk, sizeof *context->places));
        }
    }
}

static void leave_contexts(struct tree_walk *walk, unsigned depth)
{
    for (; walk->depth > depth; walk->depth--)
        if (walk->visitor.leave)
            walk->visitor.leave(walk->visitor.state, &walk->contexts[walk->depth - 1]);
}

struct tree_context *tree_walk_prepare(struct tree_walk *walk, const word_id *words,
                                       unsigned length, size_t most_followers)
{
    assert(length <= walk->depth && length < walk->shape.order);
    assert(most_followers <= walk->shape.vocabulary->size);
    leave_contexts(walk, length);
    struct tree_context *context = &walk->contexts[length];
    if (most_followers > context->capacity) {
        reserve_memory(walk, (most_followers - context->capacity) * sizeof *context->followers);
        context->capacity = most_followers;
    }
    for (unsigned i = 0; i < length; i++)
        context->words[i] = words[i];
    context->follower_count = 0;
    context->unlisted_count = context->unlisted_discount = 0;
    context->count_in_children = context->flow_in_children = 0;
    return context;
}

void tree_walk_enter(struct tree_walk *walk)
{
    struct tree_context *context = &walk->contexts[walk->depth++];
    double total = context->unlisted_count;
    for (size_t i = 0; i < context->follower_count; i++)
        total += context->followers[i].count;
    context->total = total;
    if (walk->visitor.enter)
        walk->visitor.enter(walk->visitor.state, context);
    if (context->places)
        for (uint32_t i = 0; i < context->follower_count; i++)
            context->places[context->followers[i].word] = i;
}

void tree_walk_close(struct tree_walk *walk)
{
    leave_contexts(walk, 0);
    for (unsigned length = 0; length < walk->shape.order; length++) {
        struct tree_context *context = &walk->contexts[length];
        pages_free(context->followers, list_bytes(walk, sizeof *context->followers));
        pages_free(context->places, list_bytes(walk, sizeof *context->places));
    }
}

static uint8_t *real_put(uint8_t *to, double real)
{
    return varint_put(to, __builtin_bswap64(load_u64(&real)));
}

static double real_get(const uint8_t **cursor)
{
    double real;
    store_u64(&real, __builtin_bswap64(varint_get(cursor)));
    return real;
}

struct block_writer tree_file_create(const char *path)
{
    return block_writer_create(path, &tree_format);
}

void tree_file_put(struct block_writer *file, const struct tree_context *context)
{
    if (!context->follower_count)
        return;
    uint8_t *to = block_writer_reserve(file, HEAD_MAX_BYTES);
    *to++ = (uint8_t)context->length;
    for (unsigned i = 0; i < context->length; i++)
        to = varint_put(to, context->words[i]);
    float discount = (float)context->unlisted_discount;
    to = mempcpy(real_put(to, context->unlisted_count), &discount, sizeof discount);
    file->cursor = varint_put(to, context->follower_count);
    word_id previous = NO_WORD;
    for (size_t i = 0; i < context->follower_count; i++) {
        const struct tree_follower *follower = &context->followers[i];
        to = varint_put(block_writer_reserve(file, FOLLOWER_MAX_BYTES), follower->word - previous);
        file->cursor = mempcpy(real_put(to, follower->count), &follower->priority, 4);
        previous = follower->word;
    }
}

/* A file at its next context, whose words have been read. */
struct tree_file {
    struct block_reader blocks;
    unsigned length;
    word_id words[MAX_ORDER];
};

static bool read_words(struct tree_file *file, unsigned order)
{
    if (!block_reader_has_record(&file->blocks))
        return false;
    file->length = *file->blocks.cursor++;
    if (file->length >= order)
        fail_damaged(file->blocks.unread.path, "it is from a model of a higher order");
    for (unsigned i = 0; i < file->length; i++)
        file->words[i] = (word_id)varint_get(&file->blocks.cursor);
    file->words[file->length] = NO_WORD;
    return true;
}

static void read_context(struct tree_file *file, struct tree_walk *walk)
{
    struct block_reader *blocks = &file->blocks;
    double unlisted_count = real_get(&blocks->cursor);
    float unlisted_discount;
    store_u32(&unlisted_discount, load_u32(blocks->cursor));
    blocks->cursor += sizeof unlisted_discount;
    size_t count = varint_get(&blocks->cursor);
    struct tree_context *context = tree_walk_prepare(walk, file->words, file->length, count);
    context->unlisted_count = unlisted_count;
    context->unlisted_discount = unlisted_discount;
    word_id word = NO_WORD;
    while (context->follower_count < count && block_reader_has_record(blocks)) {
        const uint8_t *from = blocks->cursor;
        word += (word_id)varint_get(&from);
        struct tree_follower *follower = tree_add_follower(context, word, real_get(&from));
        follower->priority = load_u32(from);
        blocks->cursor = from + sizeof(uint32_t);
    }
    if (word > walk->shape.vocabulary->size)
        fail_damaged(blocks->unread.path, "it does not fit the vocabulary");
}

static bool comes_first(const void *a, const void *b)
{
    const struct tree_file *const *first = a, *const *second = b;
    return tree_compare_words((*first)->words, (*second)->words) < 0;
}

void tree_visit_files(const struct string_list *paths, struct tree_shape shape,
                      struct tree_visitor visitor)
{
    struct tree_file *files = allocate(paths->count, sizeof *files);
    struct merge_queue queue = {0};
    for (size_t i = 0; i < paths->count; i++) {
        files[i].blocks = block_reader_open(block_file_only_section(paths->items[i], &tree_format));
        if (read_words(&files[i], shape.order))
            merge_queue_add(&queue, &files[i], comes_first);
    }

    struct tree_walk walk;
    tree_walk_open(&walk, shape, visitor);
    for (uint64_t visited = 1; queue.count; visited++) {
        struct tree_file *least = merge_queue_first(&queue);
        read_context(least, &walk);
        tree_walk_enter(&walk);
        merge_queue_settle(&queue, read_words(least, shape.order), comes_first);
        if (visited % CONTEXTS_PER_PROGRESS_TICK == 0)
            progress_tick();
    }
    tree_walk_close(&walk);
    for (size_t i = 0; i < paths->count; i++)
        block_reader_close(&files[i].blocks);
    merge_queue_free(&queue);
    free(files);
}

struct tree_writer tree_writer_create(const char *prefix, unsigned order)
{
    struct tree_writer writer = {.order = order};
    for (unsigned length = 0; length < order; length++) {
        char *path = format_string("%s.%u", prefix, length + 1);
        writer.files[length] = tree_file_create(path);
        free(path);
    }
    return writer;
}

void tree_writer_commit(struct tree_writer *writer)
{
    for (unsigned length = 0; length < writer->order; length++)
        block_writer_end_and_commit(&writer->files[length]);
}

void tree_writer_finish_scratch(struct tree_writer *writer)
{
    for (unsigned length = 0; length < writer->order; length++) {
        struct block_writer *file = &writer->files[length];
        block_writer_end_section(file);
        file->file = block_writer_finish_scratch(file);
        string_list_add(&writer->scratch_paths, file->file->temporary_path);
    }
}

void tree_writer_discard(struct tree_writer *writer)
{
    for (unsigned length = 0; length < writer->order; length++)
        output_file_discard(writer->files[length].file);
    free(writer->scratch_paths.items);
}
