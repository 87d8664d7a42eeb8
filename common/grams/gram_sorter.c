#include "common/grams/gram_sorter.h"

#include "common/cpu.h"
#include "common/fail.h"
#include "common/memory.h"

#include <stdlib.h>

enum {
    MAX_DIGIT_BITS = 11,
    USUAL_BUCKET_GRAMS = 4096,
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

/* Leaves each bucket's end in `ends`. */
HOT_LOOPS static void scatter(const struct gram *from, struct gram *to, size_t count,
                              struct digit digit, uint32_t ends[restrict 1 << MAX_DIGIT_BITS])
{
    size_t buckets = (size_t)1 << digit.bits;
    memset(ends, 0, buckets * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[digit_of(&from[i], digit)]++;
    for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++) {
        uint32_t size = ends[bucket];
        ends[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[ends[digit_of(&from[i], digit)]++] = from[i];
}

struct gram *gram_sort(struct gram *grams, struct gram *spare, size_t count, unsigned pivot_bits,
                       unsigned low_bit, unsigned high_bit)
{
    const struct digit fields[] = {{false, low_bit, high_bit - low_bit}, {true, 0, pivot_bits}};
    const unsigned widest = (unsigned)min_u64(MAX_DIGIT_BITS, bit_width(count) + 2);
    uint32_t ends[1 << MAX_DIGIT_BITS];
    for (size_t i = 0; i < LENGTH_OF(fields) && count > 1; i++) {
        for (struct digit left = fields[i]; left.bits > 0;) {
            unsigned passes = (left.bits + widest - 1) / widest;
            struct digit digit = {left.in_pivot, left.shift, (left.bits + passes - 1) / passes};
            scatter(grams, spare, count, digit, ends);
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
    sorter->spare = pages_allocate(sorter->budget_bytes);
    sorter->payloads = sorter->shape.has_payloads ? pages_allocate(sorter->budget_bytes) : NULL;
}

static void free_buffers(struct gram_sorter *sorter)
{
    pages_free(sorter->grams, sorter->budget_bytes);
    pages_free(sorter->spare, sorter->budget_bytes);
    pages_free(sorter->payloads, sorter->budget_bytes);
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

/* Returns the part that the last one is in. */
HOT_LOOPS static size_t write_sorted(struct gram_sorter *sorter, const struct gram *grams,
                                     size_t count, size_t part)
{
    for (size_t i = 0; i < count; i++) {
        const struct gram *gram = &grams[i];
        part = gram_writer_enter_part(&sorter->writer, &sorter->borders, part, gram->pivot);
        if (sorter->shape.has_payloads) {
            __builtin_prefetch(sorter->payloads + grams[min_u64(i + 16, count - 1)].payload_offset);
            gram_writer_put_payload(&sorter->writer, gram, sorter->payloads + gram->payload_offset);
        } else {
            gram_writer_put(&sorter->writer, gram->pivot, gram->rest, gram->count, 0);
        }
    }
    return part;
}

/* One pass deals the grams by their pivots' top digit. The other passes stay in the cache. */
static void spill(struct gram_sorter *sorter)
{
    const unsigned word_bits = sorter->shape.word_bits;
    const unsigned rest_bits = sorter->shape.rest_words * word_bits;
    const unsigned top_bits = (unsigned)min_u64(min_u64(MAX_DIGIT_BITS, word_bits),
                                                bit_width(sorter->count / USUAL_BUCKET_GRAMS));
    uint32_t ends[1 << MAX_DIGIT_BITS];
    scatter(sorter->grams, sorter->spare, sorter->count,
            (struct digit){true, word_bits - top_bits, top_bits}, ends);
    size_t part = 0;
    for (size_t bucket = 0, start = 0; start < sorter->count; start = ends[bucket++]) {
        const size_t count = ends[bucket] - start;
        const struct gram *sorted =
            gram_sort(sorter->spare + start, sorter->grams, count, word_bits - top_bits,
                      rest_bits ? word_bits : 0, rest_bits);
        part = write_sorted(sorter, sorted, count, part);
    }
    gram_writer_enter_part(&sorter->writer, &sorter->borders, part, END_OF_GRAMS);
    sorter->count = sorter->payload_bytes = 0;
}

void gram_sorter_make_room(struct gram_sorter *sorter, size_t needed_bytes)
{
    if (needed_bytes > sorter->budget_bytes)
        fail_needs_memory(0,
                          "one context's followers do not fit in memory; raise --memory or lower "
                          "--max-followers");
    spill(sorter);
    /* Grams and payloads may share the next run's budget in another way. */
    if (sorter->shape.has_payloads) {
        free_buffers(sorter);
        allocate_buffers(sorter);
    }
}

void gram_sorter_commit(struct gram_sorter *sorter)
{
    spill(sorter);
    free_buffers(sorter);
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
    spill(sorter);
    free_buffers(sorter);
    const struct output_file *file = block_writer_finish_scratch(&sorter->writer.blocks);
    const char *path = file->temporary_path;
    return gram_merger_open_files(&path, 1, &scratch_format, sorter->shape, file->path);
}

void gram_sorter_discard(struct gram_sorter *sorter, struct gram_merger *merger)
{
    gram_merger_close(merger);
    output_file_discard(sorter->writer.blocks.file);
}
