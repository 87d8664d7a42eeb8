/* A sorted stream of grams in one section of a block file. Each record is:
 *
 *   [0xff, u32 pivot]   only where the pivot changes; the previous rest then counts as 0
 *   control byte        low five bits: bytes of the delta; high three: bytes of the count
 *   delta               the rest minus the previous rest
 *   count XOR 1         so that the commonest count takes no room
 *   tail                whatever the file's format adds
 *
 * Lengths in a control byte, rather than varints, let both directions run without a branch. */
#ifndef COMMON_GRAMS_GRAM_STREAM_H
#define COMMON_GRAMS_GRAM_STREAM_H

#include "common/block_file.h"
#include "common/grams/gram.h"

enum {
    GRAM_NEW_PIVOT = 0xff,
    GRAM_MAX_BYTES = 5 + 1 + 16 + 7,
};

struct gram_writer {
    struct block_writer blocks;
    word_id pivot;
    gram_key previous_rest;
};

static inline struct gram_writer gram_writer_create(const char *path,
                                                    const struct block_format *format)
{
    return (struct gram_writer){.blocks = block_writer_create(path, format)};
}

static inline void gram_writer_end_stream(struct gram_writer *writer)
{
    block_writer_end_section(&writer->blocks);
    writer->pivot = NO_WORD;
}

/* As bit_width() rounded up, for values below 2^63, without a test for zero. */
static inline unsigned gram_byte_width(uint64_t value)
{
    return (70 - (unsigned)__builtin_clzll(value * 2 + 1)) / 8;
}

/* Leaves room for `tail_bytes` at `blocks.cursor`. */
ALWAYS_INLINE void gram_writer_put(struct gram_writer *writer, word_id pivot, gram_key rest,
                                   uint64_t count, size_t tail_bytes)
{
    uint8_t *to = block_writer_reserve(&writer->blocks, GRAM_MAX_BYTES + tail_bytes);
    gram_key delta = rest - writer->previous_rest;
    if (UNLIKELY(pivot != writer->pivot)) {
        writer->pivot = pivot;
        delta = rest;
        to[0] = GRAM_NEW_PIVOT;
        store_u32(to + 1, pivot);
        to += 5;
    }
    writer->previous_rest = rest;
    uint64_t low = (uint64_t)delta, high = (uint64_t)(delta >> 64);
    unsigned delta_bytes = delta >> 63 ? 8 + gram_byte_width(high) : gram_byte_width(low);
    unsigned count_bytes = gram_byte_width(count ^ 1);
    to[0] = (uint8_t)(count_bytes << 5 | delta_bytes);
    store_u64(to + 1, low);
    store_u64(to + 9, high);
    store_u64(to + 1 + delta_bytes, count ^ 1);
    writer->blocks.cursor = to + 1 + delta_bytes + count_bytes;
}

/* For streams with payloads, where the count is the payload's length. */
static inline void gram_writer_put_payload(struct gram_writer *writer, const struct gram *gram,
                                           const uint8_t *payload)
{
    gram_writer_put(writer, gram->pivot, gram->rest, gram->count, gram->count);
    writer->blocks.cursor = mempcpy(writer->blocks.cursor, payload, gram->count);
}

struct gram_reader {
    struct block_reader blocks;
    struct gram gram;
};

/* Element n has its low n bytes set. */
extern const gram_key gram_byte_masks[32];

/* Decodes the next record into `gram` and leaves `blocks.cursor` at its tail. At the end of the
 * stream the pivot becomes END_OF_GRAMS. */
ALWAYS_INLINE bool gram_reader_advance(struct gram_reader *reader)
{
    if (!block_reader_has_record(&reader->blocks)) {
        reader->gram.pivot = END_OF_GRAMS;
        return false;
    }
    const uint8_t *from = reader->blocks.cursor;
    gram_key rest = reader->gram.rest;
    if (UNLIKELY(*from == GRAM_NEW_PIVOT)) {
        reader->gram.pivot = load_u32(from + 1);
        rest = 0;
        from += 5;
    }
    size_t delta_bytes = *from & 31, count_bytes = *from >> 5;
    gram_key delta = (gram_key)load_u64(from + 9) << 64 | load_u64(from + 1);
    reader->gram.rest = rest + (delta & gram_byte_masks[delta_bytes]);
    from += 1 + delta_bytes;
    reader->gram.count = (load_u64(from) & (uint64_t)gram_byte_masks[count_bytes]) ^ 1;
    reader->blocks.cursor = from + count_bytes;
    return true;
}

#endif
