/* A merged shard: the counts of every n-gram whose pivot hashes to it, in the block files
 *
 *   PREFIX.2 ... PREFIX.N   a gram stream in context order for each order. Below the highest, each
 *                           record's tail is the adjusted count, as a varint. It has a section for
 *                           each part (common/grams/parts.h).
 *   PREFIX.1                the shard's share of the totals; see shard_totals.h */
#ifndef COMMON_MODEL_SHARD_H
#define COMMON_MODEL_SHARD_H

#include "common/fail.h"
#include "common/grams/parts.h"
#include "common/model/vocabulary.h"

enum {
    MAX_SHARDS = 1024
};

struct gram_writer shard_writer_create(const char *prefix, unsigned order);

ALWAYS_INLINE void shard_writer_put_lower(struct gram_writer *writer, const struct gram *gram,
                                          uint64_t adjusted)
{
    gram_writer_put(writer, gram->pivot, gram->rest, gram->count, VARINT_MAX_BYTES);
    writer->blocks.cursor = varint_put(writer->blocks.cursor, adjusted);
}

/* Either one shard or all of a model's, in their order. */
struct shard_set {
    const struct vocabulary *vocabulary;
    const char *const *prefixes;
    size_t count;
    unsigned model_order;
    const struct part_borders *borders; /* NULL for the whole of the shards */
    size_t part;
};

/* Asks for more memory, for a task whose readers of all shards, `reader_bytes`, leave it too
 * little. */
_Noreturn void shard_set_fail_too_many(struct shard_set set, size_t reader_bytes,
                                       size_t memory_bytes);

/* Reads one order of a set as one sorted stream. Memory: BLOCK_BYTES for each shard.
 *
 *   for (shard_reader_open(&reader, set, 3); !shard_reader_at_end(&reader);
 *        shard_reader_advance(&reader))
 *       use(reader.stream.gram, reader.adjusted); */
struct shard_reader {
    struct gram_reader stream; /* of the shard that holds the current gram */
    uint64_t adjusted;         /* equal to the count at the highest order */
    word_id pivot;
    bool has_adjusted;
    struct shard_set set;
    size_t current;
    struct gram_reader *waiting; /* by shard, each at its next pivot's first gram */
    char **paths;
    uint64_t bytes;
};

void shard_reader_open(struct shard_reader *reader, struct shard_set set, unsigned order);
void shard_reader_next_pivot(struct shard_reader *reader);
/* From 0 to `bytes`, for progress reports. */
uint64_t shard_reader_position(const struct shard_reader *reader);
void shard_reader_close(struct shard_reader *reader);

static inline bool shard_reader_at_end(const struct shard_reader *reader)
{
    return reader->pivot == END_OF_GRAMS;
}

ALWAYS_INLINE void shard_reader_take_tail(struct shard_reader *reader)
{
    reader->adjusted = reader->has_adjusted ? varint_get(&reader->stream.blocks.cursor)
                                            : reader->stream.gram.count;
}

ALWAYS_INLINE void shard_reader_advance(struct shard_reader *reader)
{
    gram_reader_advance(&reader->stream);
    if (UNLIKELY(reader->stream.gram.pivot != reader->pivot))
        shard_reader_next_pivot(reader);
    else
        shard_reader_take_tail(reader);
}

/* The reader's current gram where it can stay in registers; see struct gram_decoder. */
struct shard_decoder {
    struct gram_decoder gram;
    uint64_t adjusted;
};

ALWAYS_INLINE struct shard_decoder shard_reader_begin_batch(const struct shard_reader *reader,
                                                            enum key_width width)
{
    return (struct shard_decoder){gram_reader_begin_batch(&reader->stream, width),
                                  reader->adjusted};
}

ALWAYS_INLINE void shard_reader_end_batch(struct shard_reader *reader, struct shard_decoder decoder)
{
    gram_reader_end_batch(&reader->stream, decoder.gram);
    reader->adjusted = decoder.adjusted;
}

/* Moves to the next gram, and returns whether that has the same pivot. */
ALWAYS_INLINE bool shard_decode_in_pivot(struct shard_reader *reader, struct shard_decoder *decoder,
                                         enum key_width width)
{
    if (UNLIKELY(!gram_decoder_has_next(&decoder->gram))) {
        word_id pivot = reader->pivot;
        shard_reader_end_batch(reader, *decoder);
        shard_reader_advance(reader);
        *decoder = shard_reader_begin_batch(reader, width);
        return reader->pivot == pivot;
    }
    gram_decode(&decoder->gram, width);
    decoder->adjusted =
        reader->has_adjusted ? varint_get(&decoder->gram.from) : decoder->gram.count;
    return true;
}

#endif
