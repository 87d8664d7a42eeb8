#include "common/database/follower_batch.h"

#include "common/cpu.h"

/* Changes no key, but lets the compiler leave out all work on the upper half. */
ALWAYS_INLINE gram_key cut_if_narrow(gram_key key, bool is_narrow)
{
    return is_narrow ? (uint64_t)key : key;
}

/* Takes the reader's gram and those after it, up to the end of the batch, the pivot or the block.
 * It works on a copy of the stream, which no call can reach and which so stays in registers. */
ALWAYS_INLINE size_t take_grams(struct follower_batch *batch, size_t count,
                                struct shard_reader *reader, bool has_adjusted, bool is_narrow)
{
    const unsigned word_bits = reader->set.vocabulary->word_bits;
    struct gram_reader stream = reader->stream;
    for (uint64_t adjusted = reader->adjusted;;) {
        stream.gram.rest = cut_if_narrow(stream.gram.rest, is_narrow);
        batch->contexts[count] = is_narrow ? (uint64_t)stream.gram.rest >> word_bits
                                           : gram_key_drop_word(stream.gram.rest, word_bits);
        batch->followers[count++] = (struct follower_counts){
            {stream.gram.count, adjusted}, gram_key_last_word(stream.gram.rest, word_bits)};
        if (count == BATCH_FOLLOWERS || stream.blocks.cursor >= stream.blocks.limit ||
            *stream.blocks.cursor == GRAM_NEW_PIVOT)
            break;
        gram_reader_advance(&stream);
        adjusted = has_adjusted ? varint_get(&stream.blocks.cursor) : stream.gram.count;
    }
    reader->stream.blocks.cursor = stream.blocks.cursor;
    reader->stream.gram.rest = stream.gram.rest;
    return count;
}

HOT_LOOPS static size_t fill(struct follower_batch *batch, struct shard_reader *reader,
                             unsigned order)
{
    const bool is_narrow = (order - 1) * reader->set.vocabulary->word_bits <= 64;
    size_t count = 0;
    for (; count < BATCH_FOLLOWERS && reader->pivot == batch->pivot; shard_reader_advance(reader)) {
        if (!is_narrow)
            count = take_grams(batch, count, reader, reader->has_adjusted, false);
        else if (reader->has_adjusted)
            count = take_grams(batch, count, reader, true, true);
        else
            count = take_grams(batch, count, reader, false, true);
    }
    return count;
}

/* Gathers the changes of context as bits, 64 at a time. */
HOT_LOOPS static size_t find_borders(struct follower_batch *batch, size_t count)
{
    size_t group = 1;
    for (size_t start = 1; start < count; start += 64) {
        uint64_t changes = 0;
        for (size_t i = min_u64(start + 64, count); i-- > start;)
            changes = changes * 2 + (batch->contexts[i] != batch->contexts[i - 1]);
        for (; changes; changes &= changes - 1)
            batch->borders[group++] = (uint16_t)(start + (size_t)__builtin_ctzll(changes));
    }
    return group;
}

bool follower_batch_read(struct follower_batch *batch, struct shard_reader *reader, unsigned order)
{
    if (shard_reader_at_end(reader))
        return false;
    const bool was_full = batch->pivot == reader->pivot;
    const gram_key last_context = batch->contexts[BATCH_FOLLOWERS - 1];
    batch->pivot = reader->pivot;
    const size_t count = fill(batch, reader, order);
    batch->resumes = was_full && batch->contexts[0] == last_context;
    batch->group_count = order == MIN_ORDER ? 1 : find_borders(batch, count);
    batch->borders[batch->group_count] = (uint16_t)count;
    return true;
}
