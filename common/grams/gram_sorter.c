#include "common/grams/gram_sorter.h"

#include "common/fail.h"
#include "common/memory.h"

#include <stdlib.h>

enum {
    MAX_DIGIT_BITS = 11,
    /* A bigger buffer sorts no faster, and payload offsets have 32 bits. */
    MAX_BUDGET_BYTES = 256 << 20,
};

static const struct block_format scratch_format = {"SORT", 1};

struct digit {
    bool in_pivot;
    unsigned shift, bits;
};

static inline size_t digit_of(const struct gram *gram, struct digit digit)
{
    size_t shifted =
        digit.in_pivot ? gram->pivot >> digit.shift : (size_t)(gram->rest >> digit.shift);
    return shifted & (((size_t)1 << digit.bits) - 1);
}

static void scatter(const struct gram *from, struct gram *to, size_t count, struct digit digit)
{
    uint32_t starts[1 << MAX_DIGIT_BITS];
    size_t buckets = (size_t)1 << digit.bits;
    memset(starts, 0, buckets * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[digit_of(&from[i], digit)]++;
    for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++) {
        uint32_t size = starts[bucket];
        starts[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[starts[digit_of(&from[i], digit)]++] = from[i];
}

struct gram *gram_sort(struct gram *grams, struct gram *spare, size_t count, unsigned pivot_bits,
                       unsigned low_bit, unsigned high_bit)
{
    const struct digit fields[] = {{false, low_bit, high_bit - low_bit}, {true, 0, pivot_bits}};
    for (size_t i = 0; i < LENGTH_OF(fields); i++) {
        for (struct digit left = fields[i]; left.bits > 0;) {
            unsigned passes = (left.bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
            struct digit digit = {left.in_pivot, left.shift, (left.bits + passes - 1) / passes};
            scatter(grams, spare, count, digit);
            struct gram *sorted = spare;
            spare = grams;
            grams = sorted;
            left.shift += digit.bits;
            left.bits -= digit.bits;
        }
    }
    return grams;
}

/* Each buffer could hold the whole budget; only what is touched costs memory. */
static void allocate_buffers(struct gram_sorter *sorter)
{
    sorter->grams = pages_allocate(sorter->budget_bytes);
    sorter->payloads = sorter->shape.has_payloads ? pages_allocate(sorter->budget_bytes) : NULL;
    sorter->count = sorter->payload_bytes = 0;
}

struct gram_sorter gram_sorter_create(const char *path, const struct block_format *format,
                                      struct gram_shape shape, size_t budget_bytes)
{
    struct gram_sorter sorter = {.writer = gram_writer_create(path, format),
                                 .shape = shape,
                                 .borders = ONE_PART,
                                 .budget_bytes = min_u64(budget_bytes, MAX_BUDGET_BYTES)};
    allocate_buffers(&sorter);
    return sorter;
}

static void spill_and_free_buffers(struct gram_sorter *sorter)
{
    struct gram_shape shape = sorter->shape;
    unsigned rest_bits = shape.rest_words * shape.word_bits;
    struct gram *spare = pages_allocate(sorter->count * sizeof *spare);
    const struct gram *sorted = gram_sort(sorter->grams, spare, sorter->count, shape.word_bits,
                                          rest_bits ? shape.word_bits : 0, rest_bits);
    size_t part = 0;
    for (size_t i = 0; i < sorter->count; i++) {
        const struct gram *gram = &sorted[i];
        part = gram_writer_enter_part(&sorter->writer, &sorter->borders, part, gram->pivot);
        if (shape.has_payloads) {
            __builtin_prefetch(sorter->payloads +
                               sorted[min_u64(i + 16, sorter->count - 1)].payload_offset);
            gram_writer_put_payload(&sorter->writer, gram, sorter->payloads + gram->payload_offset);
        } else {
            gram_writer_put(&sorter->writer, gram->pivot, gram->rest, gram->count, 0);
        }
    }
    gram_writer_enter_part(&sorter->writer, &sorter->borders, part, END_OF_GRAMS);
    pages_free(spare, sorter->count * sizeof *spare);
    pages_free(sorter->grams, sorter->budget_bytes);
    pages_free(sorter->payloads, sorter->budget_bytes);
}

void gram_sorter_make_room(struct gram_sorter *sorter, size_t needed_bytes)
{
    if (needed_bytes > sorter->budget_bytes)
        fail_needs_memory(0,
                          "one context's followers do not fit in memory; raise --memory or lower "
                          "--max-followers");
    spill_and_free_buffers(sorter);
    allocate_buffers(sorter);
}

void gram_sorter_commit(struct gram_sorter *sorter)
{
    spill_and_free_buffers(sorter);
    block_writer_commit(&sorter->writer.blocks);
}

struct gram_sorter gram_sorter_create_scratch(const char *prefix, struct gram_shape shape,
                                              size_t budget_bytes)
{
    char *path = format_string("%s.sort", prefix);
    struct gram_sorter sorter = gram_sorter_create(path, &scratch_format, shape, budget_bytes);
    free(path);
    return sorter;
}

struct gram_merger *gram_sorter_read_back(struct gram_sorter *sorter)
{
    spill_and_free_buffers(sorter);
    const struct output_file *file = block_writer_finish_scratch(&sorter->writer.blocks);
    const char *path = file->temporary_path;
    return gram_merger_open_files(&path, 1, &scratch_format, sorter->shape, file->path);
}

void gram_sorter_discard(struct gram_sorter *sorter, struct gram_merger *merger)
{
    gram_merger_close(merger);
    output_file_discard(sorter->writer.blocks.file);
}
