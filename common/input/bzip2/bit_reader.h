/* Reads bits, the highest of each byte first. It never looks for the end: its user asks
 * bit_reader_is_past_end() at least every BZIP2_PADDING_BYTES / 2. */
#ifndef COMMON_INPUT_BZIP2_BIT_READER_H
#define COMMON_INPUT_BZIP2_BIT_READER_H

#include "lib/base/bytes.h"

enum {
    BZIP2_PADDING_BYTES = 512 /* that must be readable after a file, as in a mapped one */
};

struct bit_reader {
    struct text file;
    size_t next_byte;
    uint64_t window; /* the next bit is the highest */
    unsigned window_bits;
};

/* Returns the next bits, at most 32, without taking them. */
ALWAYS_INLINE uint32_t bit_reader_peek(struct bit_reader *reader, unsigned count)
{
    reader->window |=
        __builtin_bswap64(load_u64(reader->file.bytes + reader->next_byte)) >> reader->window_bits;
    reader->next_byte += (63 - reader->window_bits) / 8;
    reader->window_bits |= 56;
    return (uint32_t)(reader->window >> (64 - count));
}

/* After a peek. */
ALWAYS_INLINE void bit_reader_skip(struct bit_reader *reader, unsigned count)
{
    reader->window <<= count;
    reader->window_bits -= count;
}

static inline uint32_t bit_reader_take(struct bit_reader *reader, unsigned count)
{
    uint32_t bits = bit_reader_peek(reader, count);
    bit_reader_skip(reader, count);
    return bits;
}

static inline struct bit_reader bit_reader_at(struct text file, uint64_t position)
{
    struct bit_reader reader = {.file = file, .next_byte = position / 8};
    if (position % 8)
        bit_reader_take(&reader, position % 8);
    return reader;
}

static inline uint64_t bit_reader_position(const struct bit_reader *reader)
{
    return 8 * (uint64_t)reader->next_byte - reader->window_bits;
}

static inline bool bit_reader_is_past_end(const struct bit_reader *reader)
{
    return bit_reader_position(reader) > 8 * (uint64_t)reader->file.length;
}

#endif
