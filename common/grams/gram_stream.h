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

/* GCC keeps a 128-bit variable of a busy loop in memory, but two halves in registers. */
struct key_halves {
    uint64_t low, high;
};

ALWAYS_INLINE struct key_halves key_halves_of(gram_key key, enum key_width width)
{
    return (struct key_halves){(uint64_t)key, width == WIDE_KEYS ? (uint64_t)(key >> 64) : 0};
}

ALWAYS_INLINE gram_key key_of_halves(struct key_halves halves)
{
    return (gram_key)halves.high << 64 | halves.low;
}

ALWAYS_INLINE bool key_halves_less(struct key_halves a, struct key_halves b, enum key_width width)
{
    return width == NARROW_KEYS ? a.low < b.low : key_of_halves(a) < key_of_halves(b);
}

struct gram_writer {
    struct block_writer blocks;
    word_id pivot;
    struct key_halves previous_rest;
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
static inline size_t gram_byte_width(uint64_t value)
{
    return (70 - (size_t)__builtin_clzll(value * 2 + 1)) / 8;
}

/* A writer's state where it can stay in registers, for a loop over a batch of grams. */
struct gram_encoder {
    uint8_t *to;
    word_id pivot;
    struct key_halves previous_rest;
};

/* Until gram_writer_end_batch(), only the encoder may be used, for at most `bytes`. */
ALWAYS_INLINE struct gram_encoder gram_writer_begin_batch(struct gram_writer *writer, size_t bytes)
{
    uint8_t *to = block_writer_reserve(&writer->blocks, bytes);
    return (struct gram_encoder){to, writer->pivot, writer->previous_rest};
}

ALWAYS_INLINE void gram_writer_end_batch(struct gram_writer *writer, struct gram_encoder encoder)
{
    writer->blocks.cursor = encoder.to;
    writer->pivot = encoder.pivot;
    writer->previous_rest = encoder.previous_rest;
}

ALWAYS_INLINE void gram_encode(struct gram_encoder *encoder, word_id pivot, gram_key rest,
                               uint64_t count, enum key_width width)
{
    uint8_t *to = encoder->to;
    if (UNLIKELY(pivot != encoder->pivot)) {
        encoder->pivot = pivot;
        encoder->previous_rest = (struct key_halves){0, 0};
        to[0] = GRAM_NEW_PIVOT;
        store_u32(to + 1, pivot);
        to += 5;
    }
    const struct key_halves key = key_halves_of(rest, width), previous = encoder->previous_rest;
    encoder->previous_rest = key;
    uint64_t low = key.low - previous.low;
    uint64_t high = key.high - previous.high - (key.low < previous.low);
    bool is_long = width == WIDE_KEYS && (high | low >> 63);
    size_t delta_bytes = is_long ? 8 + gram_byte_width(high) : gram_byte_width(low);
    size_t count_bytes = gram_byte_width(count ^ 1);
    to[0] = (uint8_t)(count_bytes << 5 | delta_bytes);
    store_u64(to + 1, low);
    if (width == WIDE_KEYS)
        store_u64(to + 9, high);
    store_u64(to + 1 + delta_bytes, count ^ 1);
    encoder->to = to + 1 + delta_bytes + count_bytes;
}

/* Leaves room for `tail_bytes` at `blocks.cursor`. */
ALWAYS_INLINE void gram_writer_put(struct gram_writer *writer, word_id pivot, gram_key rest,
                                   uint64_t count, size_t tail_bytes)
{
    struct gram_encoder encoder = gram_writer_begin_batch(writer, GRAM_MAX_BYTES + tail_bytes);
    gram_encode(&encoder, pivot, rest, count, WIDE_KEYS);
    gram_writer_end_batch(writer, encoder);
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

/* The low and the high half of a key whose lowest n bytes are set, by n. */
extern const uint64_t gram_byte_masks[2][32];

/* A reader's state where it can stay in registers, for a loop over one pivot's grams. */
struct gram_decoder {
    const uint8_t *from, *limit;
    struct key_halves rest;
    uint64_t count;
};

/* Until gram_reader_end_batch(), only the decoder may be used. */
ALWAYS_INLINE struct gram_decoder gram_reader_begin_batch(const struct gram_reader *reader,
                                                          enum key_width width)
{
    return (struct gram_decoder){reader->blocks.cursor, reader->blocks.limit,
                                 key_halves_of(reader->gram.rest, width), reader->gram.count};
}

ALWAYS_INLINE void gram_reader_end_batch(struct gram_reader *reader, struct gram_decoder decoder)
{
    reader->blocks.cursor = decoder.from;
    reader->gram.rest = key_of_halves(decoder.rest);
    reader->gram.count = decoder.count;
}

/* A new block or a new pivot takes gram_reader_advance(). */
ALWAYS_INLINE bool gram_decoder_has_next(const struct gram_decoder *decoder)
{
    return decoder->from < decoder->limit && *decoder->from != GRAM_NEW_PIVOT;
}

ALWAYS_INLINE void gram_decode(struct gram_decoder *decoder, enum key_width width)
{
    const uint8_t *from = decoder->from;
    size_t control = *from, delta_bytes = control & 31, count_bytes = control >> 5;
    uint64_t low = load_u64(from + 1) & gram_byte_masks[0][delta_bytes];
    decoder->rest.low += low;
    if (width == WIDE_KEYS)
        decoder->rest.high +=
            (load_u64(from + 9) & gram_byte_masks[1][delta_bytes]) + (decoder->rest.low < low);
    from += 1 + delta_bytes;
    decoder->count = (load_u64(from) & gram_byte_masks[0][count_bytes]) ^ 1;
    decoder->from = from + count_bytes;
}

/* Decodes the next record into `gram` and leaves `blocks.cursor` at its tail. At the end of the
 * stream the pivot becomes END_OF_GRAMS. */
ALWAYS_INLINE bool gram_reader_advance(struct gram_reader *reader)
{
    if (!block_reader_has_record(&reader->blocks)) {
        reader->gram.pivot = END_OF_GRAMS;
        return false;
    }
    struct gram_decoder decoder = gram_reader_begin_batch(reader, WIDE_KEYS);
    if (UNLIKELY(*decoder.from == GRAM_NEW_PIVOT)) {
        reader->gram.pivot = load_u32(decoder.from + 1);
        decoder.rest = (struct key_halves){0, 0};
        decoder.from += 5;
    }
    gram_decode(&decoder, WIDE_KEYS);
    gram_reader_end_batch(reader, decoder);
    return true;
}

#endif
