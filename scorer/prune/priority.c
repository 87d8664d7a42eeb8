#include "scorer/prune/priority.h"

#include "common/block_file.h"
#include "common/memory.h"

/* For each count above 0, three numbers: the order, the priority and the count. */
static const struct block_format histogram_format = {"PRIO", 1};

void priority_histogram_write(const struct priority_histogram *histogram, const char *path)
{
    struct block_writer writer = block_writer_create(path, &histogram_format);
    for (unsigned order = 1; order <= MAX_ORDER; order++)
        for (uint32_t priority = PRIORITY_LOWEST; priority < PRIORITY_LEVELS; priority++)
            if (histogram->ngrams[order][priority]) {
                block_writer_put_number(&writer, order);
                block_writer_put_number(&writer, priority);
                block_writer_put_number(&writer, histogram->ngrams[order][priority]);
            }
    block_writer_end_and_commit(&writer);
}

struct priority_histogram *priority_histogram_read(const char *const *paths, size_t count)
{
    struct priority_histogram *histogram = allocate(1, sizeof *histogram);
    for (size_t i = 0; i < count; i++) {
        struct block_reader reader =
            block_reader_open(block_file_only_section(paths[i], &histogram_format));
        while (block_reader_has_record(&reader)) {
            uint64_t order = block_reader_get_number(&reader);
            uint64_t priority = block_reader_get_number(&reader);
            if (order > MAX_ORDER || priority >= PRIORITY_LEVELS)
                fail_damaged(paths[i], "a priority is out of range");
            histogram->ngrams[order][priority] += block_reader_get_number(&reader);
        }
        block_reader_close(&reader);
    }
    return histogram;
}

uint64_t priority_histogram_count(const struct priority_histogram *histogram, uint32_t least)
{
    uint64_t ngrams = 0;
    for (unsigned order = 1; order <= MAX_ORDER; order++)
        for (uint32_t priority = least; priority < PRIORITY_LEVELS; priority++)
            ngrams += histogram->ngrams[order][priority];
    return ngrams;
}

struct cut cut_after(const struct priority_histogram *histogram, uint64_t ngrams)
{
    struct cut cut = {.priority = PRIORITY_LEVELS};
    do {
        cut.priority--;
        for (unsigned order = 1; order <= MAX_ORDER; order++) {
            cut.tied_to_keep[order] = min_u64(ngrams, histogram->ngrams[order][cut.priority]);
            ngrams -= cut.tied_to_keep[order];
        }
    } while (ngrams && cut.priority > PRIORITY_LOWEST);
    return cut;
}
