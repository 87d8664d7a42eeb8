#include "common/model/shard_totals.h"

#include "common/block_file.h"
#include "common/fail.h"
#include "common/memory.h"

#include <stdlib.h>

static const struct block_format totals_format = {"STOT", 3};

void shard_totals_write(const char *prefix, const struct shard_totals *totals)
{
    char *path = format_string("%s.1", prefix);
    struct block_writer writer = block_writer_create(path, &totals_format);
    block_writer_put_number(&writer, totals->digest);
    for (unsigned order = MIN_ORDER; order <= MAX_ORDER; order++)
        for (enum count_kind kind = RAW_COUNTS; kind < COUNT_KINDS; kind++)
            for (unsigned count = 1; count <= HISTOGRAM_COUNTS + 1; count++)
                block_writer_put_number(&writer, totals->histograms[order][kind].grams[count]);
    for (word_id word = 1, previous = 0; word <= totals->word_count; word++) {
        if (!totals->continuations[word])
            continue;
        block_writer_put_number(&writer, word - previous);
        block_writer_put_number(&writer, totals->continuations[word]);
        previous = word;
    }
    block_writer_end_and_commit(&writer);
    free(path);
}

void shard_totals_add_file(struct shard_totals *sum, const char *prefix)
{
    char *path = format_string("%s.1", prefix);
    struct block_reader reader = block_reader_open(block_file_only_section(path, &totals_format));
    sum->digest += block_reader_get_number(&reader);
    for (unsigned order = MIN_ORDER; order <= MAX_ORDER; order++)
        for (enum count_kind kind = RAW_COUNTS; kind < COUNT_KINDS; kind++)
            for (unsigned count = 1; count <= HISTOGRAM_COUNTS + 1; count++)
                sum->histograms[order][kind].grams[count] += block_reader_get_number(&reader);
    for (uint64_t word = 0; block_reader_has_record(&reader);) {
        word += block_reader_get_number(&reader);
        if (word > sum->word_count)
            fail_damaged(path, "it does not fit the vocabulary");
        sum->continuations[word] += (uint32_t)block_reader_get_number(&reader);
    }
    block_reader_close(&reader);
    free(path);
}

uint64_t shard_totals_read_digest(const char *prefix)
{
    char *path = format_string("%s.1", prefix);
    struct block_reader reader = block_reader_open(block_file_only_section(path, &totals_format));
    uint64_t digest = block_reader_get_number(&reader);
    block_reader_close(&reader);
    free(path);
    return digest;
}
