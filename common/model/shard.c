#include "common/model/shard.h"

#include "common/memory.h"

#include <stdlib.h>

static const struct block_format shard_format = {"SHRD", 1};

struct gram_writer shard_writer_create(const char *prefix, unsigned order)
{
    char *path = format_string("%s.%u", prefix, order);
    struct gram_writer writer = gram_writer_create(path, &shard_format);
    free(path);
    return writer;
}

void shard_set_fail_too_many(struct shard_set set, size_t reader_bytes, size_t memory_bytes)
{
    fail_needs_memory(
        memory_bytes + reader_bytes,
        "reading %zu shards takes %zu MB, too much of the %zu MB that a task can have; "
        "raise --memory, and the job resumes here, or lower --shards",
        set.count, reader_bytes >> 20, memory_bytes >> 20);
}

static struct block_section find_section(const char *path, struct shard_set set)
{
    if (set.borders)
        return block_file_section(path, &shard_format, set.part, set.borders->count);
    size_t count;
    struct block_section *sections = block_file_sections(path, &shard_format, &count);
    if (count == 0)
        fail_damaged(path, "it has no section");
    struct block_section all = {path, sections[0].start, sections[count - 1].end};
    free(sections);
    return all;
}

void shard_reader_open(struct shard_reader *reader, struct shard_set set, unsigned order)
{
    *reader = (struct shard_reader){.has_adjusted = order < set.model_order,
                                    .set = set,
                                    .waiting = allocate(set.count, sizeof *reader->waiting),
                                    .paths = allocate(set.count, sizeof *reader->paths)};
    for (size_t shard = 0; shard < set.count; shard++) {
        reader->paths[shard] = format_string("%s.%u", set.prefixes[shard], order);
        struct block_section section = find_section(reader->paths[shard], set);
        reader->bytes += section.end - section.start;
        reader->waiting[shard].blocks = block_reader_open(section);
        gram_reader_advance(&reader->waiting[shard]);
    }
    reader->stream = reader->waiting[0];
    reader->pivot = set.borders ? part_first_word(set.borders, set.part) - 1 : NO_WORD;
    shard_reader_next_pivot(reader);
}

/* Tries each later word in its own shard, which is cheaper than a heap over the shards. */
static word_id find_next_pivot(struct shard_reader *reader)
{
    const struct vocabulary *vocabulary = reader->set.vocabulary;
    const struct part_borders *borders = reader->set.borders;
    const size_t end =
        min_u64(vocabulary->size + 1, borders ? borders->ends[reader->set.part] : END_OF_GRAMS);
    for (word_id pivot = reader->pivot + 1; pivot < end; pivot++) {
        reader->current = shard_of_word(vocabulary_word(vocabulary, pivot), reader->set.count);
        if (reader->waiting[reader->current].gram.pivot == pivot)
            return pivot;
    }
    for (size_t shard = 0; shard < reader->set.count; shard++)
        if (reader->waiting[shard].gram.pivot != END_OF_GRAMS)
            fail("%s is not shard %zu of %zu; give all the shards of one job, in order",
                 reader->paths[shard], shard, reader->set.count);
    return END_OF_GRAMS;
}

void shard_reader_next_pivot(struct shard_reader *reader)
{
    if (reader->set.count == 1) {
        reader->pivot = reader->stream.gram.pivot;
    } else {
        reader->waiting[reader->current] = reader->stream;
        reader->pivot = find_next_pivot(reader);
        reader->stream = reader->waiting[reader->current];
    }
    if (shard_reader_at_end(reader))
        return;
    if (reader->pivot > reader->set.vocabulary->size)
        fail_damaged(reader->paths[reader->current], "it does not fit the vocabulary");
    shard_reader_take_tail(reader);
}

uint64_t shard_reader_position(const struct shard_reader *reader)
{
    uint64_t unread = 0;
    for (size_t shard = 0; shard < reader->set.count; shard++) {
        const struct gram_reader *stream =
            shard == reader->current ? &reader->stream : &reader->waiting[shard];
        unread += stream->blocks.unread.end - stream->blocks.unread.start;
    }
    return reader->bytes - unread;
}

void shard_reader_close(struct shard_reader *reader)
{
    reader->waiting[reader->current] = reader->stream;
    for (size_t shard = 0; shard < reader->set.count; shard++) {
        block_reader_close(&reader->waiting[shard].blocks);
        free(reader->paths[shard]);
    }
    free(reader->waiting);
    free(reader->paths);
}
