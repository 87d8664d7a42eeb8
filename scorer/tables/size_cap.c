#include "scorer/tables/size_cap.h"

#include "common/block_file.h"
#include "common/memory.h"

#include <stdlib.h>

enum {
    EMPTY_TABLE_BYTES = 2
};

static const struct block_format sizes_format = {"SIZE", 1};

uint16_t size_cap_priority(double gain, uint64_t bytes)
{
    /* Positive floats sort as their bits do. The exponent and eight more give steps of 0.4%. */
    float gain_per_byte = gain > 0 ? (float)(gain / (double)bytes) : 0;
    return (uint16_t)(load_u32(&gain_per_byte) >> 15);
}

void priority_sizes_write(const char *path, const struct priority_sizes *sizes)
{
    struct block_writer writer = block_writer_create(path, &sizes_format);
    for (unsigned order = MIN_ORDER; order <= MAX_TABLE_ORDER; order++) {
        for (unsigned priority = 0; priority < PRIORITIES; priority++) {
            if (!sizes->bytes[order][priority])
                continue;
            block_writer_put_number(&writer, order);
            block_writer_put_number(&writer, priority);
            block_writer_put_number(&writer, sizes->bytes[order][priority]);
        }
    }
    block_writer_end_and_commit(&writer);
}

static void add_file(struct priority_sizes *sizes, const char *path)
{
    struct block_reader reader = block_reader_open(block_file_only_section(path, &sizes_format));
    while (block_reader_has_record(&reader)) {
        uint64_t order = block_reader_get_number(&reader);
        uint64_t priority = block_reader_get_number(&reader);
        if (order > MAX_TABLE_ORDER || priority >= PRIORITIES)
            fail_damaged(path, "it names an order or a priority that cannot be");
        sizes->bytes[order][priority] += block_reader_get_number(&reader);
    }
    block_reader_close(&reader);
}

static struct size_cap find_border(const struct priority_sizes *sizes, uint64_t room,
                                   unsigned wanted_order)
{
    for (int priority = PRIORITIES - 1; priority >= 0; priority--) {
        uint64_t share = 0;
        bool all_fit = true;
        for (unsigned order = MIN_ORDER; order <= MAX_TABLE_ORDER; order++) {
            uint64_t granted = min_u64(room, sizes->bytes[order][priority]);
            all_fit &= granted == sizes->bytes[order][priority];
            room -= granted;
            if (order == wanted_order)
                share = granted;
        }
        if (!all_fit)
            return (struct size_cap){priority, share};
    }
    return SIZE_CAP_NONE;
}

struct size_cap size_cap_for_table(const struct string_list *size_files, uint64_t max_bytes,
                                   unsigned order, unsigned model_order)
{
    uint64_t empty_bytes = EMPTY_TABLE_BYTES * (model_order - 1);
    options_check_range("--max-size", max_bytes, empty_bytes, INT64_MAX);
    struct priority_sizes *sizes = allocate(1, sizeof *sizes);
    for (size_t i = 0; i < size_files->count; i++)
        add_file(sizes, size_files->items[i]);
    struct size_cap cap = find_border(sizes, max_bytes - empty_bytes, order);
    free(sizes);
    return cap;
}
