#include "common/model/part_borders.h"

#include "common/fail.h"

static const struct block_format borders_format = {"BORD", 1};

/* However often a word occurs, the tables have only so many entries for it. */
static uint64_t weight_of(const struct vocabulary *vocabulary, word_id word)
{
    uint64_t count = vocabulary_count(vocabulary, word);
    return 1 + (vocabulary_is_marker(vocabulary, word) ? min_u64(count, vocabulary->size) : count);
}

void part_borders_write(const char *path, const struct vocabulary *vocabulary, size_t part_count)
{
    double total = 0, passed = 0;
    for (word_id word = 1; word <= vocabulary->size; word++)
        total += (double)weight_of(vocabulary, word);
    struct block_writer writer = block_writer_create(path, &borders_format);
    block_writer_put_number(&writer, part_count);
    word_id word = 1;
    for (size_t part = 1; part < part_count; part++) {
        while (word <= vocabulary->size && passed < total * (double)part / (double)part_count)
            passed += (double)weight_of(vocabulary, word++);
        block_writer_put_number(&writer, word);
    }
    block_writer_end_and_commit(&writer);
}

struct part_borders part_borders_read(const char *path)
{
    if (!path)
        return ONE_PART;
    struct block_reader reader = block_reader_open(block_file_only_section(path, &borders_format));
    struct part_borders borders = {.count = block_reader_get_number(&reader)};
    if (borders.count == 0 || borders.count > MAX_PARTS)
        fail_damaged(path, "it has an impossible number of parts");
    for (size_t part = 0; part + 1 < borders.count; part++)
        borders.ends[part] = (word_id)block_reader_get_number(&reader);
    borders.ends[borders.count - 1] = END_OF_GRAMS;
    block_reader_close(&reader);
    return borders;
}
