/* A pack's sections as strings of bits, each byte's lowest first.
 *
 * Every read is held inside its section, whatever its position, and the checksum keeps eight bytes
 * after any section readable. So the numbers in a hostile pack give wrong answers and no worse. */
#ifndef LIB_MODEL_BITS_H
#define LIB_MODEL_BITS_H

#include "lib/base/bytes.h"

enum {
    BITS_AT_ONCE = 56
};

struct section {
    const uint8_t *bytes;
    size_t length;
};

ALWAYS_INLINE uint64_t section_bits(struct section section)
{
    return 8 * (uint64_t)section.length;
}

ALWAYS_INLINE const uint8_t *byte_of_bit(struct section section, uint64_t position)
{
    return section.bytes + (size_t)min_u64(position >> 3, section.length);
}

ALWAYS_INLINE uint64_t lowest_bits(uint64_t value, unsigned count)
{
    return value & ((UINT64_C(1) << count) - 1);
}

/* At least BITS_AT_ONCE of them are the section's. */
ALWAYS_INLINE uint64_t bits_from(struct section section, uint64_t position)
{
    return load_u64(byte_of_bit(section, position)) >> (position & 7);
}

ALWAYS_INLINE uint64_t bits_field(struct section section, uint64_t position, unsigned width)
{
    return lowest_bits(bits_from(section, position), width);
}

ALWAYS_INLINE uint64_t bits_item(struct section section, uint64_t index, unsigned width)
{
    return bits_field(section, index * width, width);
}

ALWAYS_INLINE void bits_prefetch(struct section section, uint64_t position)
{
    __builtin_prefetch(byte_of_bit(section, position));
}

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* Each byte of the result counts the ones up to that byte of the word. */
ALWAYS_INLINE uint64_t running_ones(uint64_t word)
{
    word -= word >> 1 & 0x55 * EACH_BYTE;
    word = (word & 0x33 * EACH_BYTE) + (word >> 2 & 0x33 * EACH_BYTE);
    return ((word + (word >> 4)) & 0x0f * EACH_BYTE) * EACH_BYTE;
}

ALWAYS_INLINE unsigned count_ones(uint64_t word)
{
#if defined(__POPCNT__) || !defined(__x86_64__)
    return (unsigned)__builtin_popcountll(word);
#else
    return (unsigned)(running_ones(word) >> 56);
#endif
}

/* How many of the bytes, all below 128, are less than `limit`. */
ALWAYS_INLINE unsigned bytes_below(uint64_t bytes, unsigned limit)
{
    uint64_t reached = ((bytes | 0x80 * EACH_BYTE) - limit * EACH_BYTE) >> 7 & EACH_BYTE;
    return 8 - (unsigned)(reached * EACH_BYTE >> 56);
}

/* The position after the word's `count`th one, which must exist; 0 for a count of 0. */
ALWAYS_INLINE unsigned after_ones(uint64_t word, unsigned count)
{
#if defined(__BMI2__) && defined(__x86_64__)
    return bit_width(__builtin_ia32_pdep_di(UINT64_C(1) << count >> 1, word));
#else
    uint64_t running = running_ones(word);
    unsigned shift = 8 * bytes_below(running, count);
    unsigned left = count - (unsigned)(running << 8 >> shift & 0xff);
    uint64_t spread = (word >> shift & 0xff) * EACH_BYTE & UINT64_C(0x8040201008040201);
    uint64_t byte_for_each_bit = (spread + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
    return shift + bytes_below(byte_for_each_bit * EACH_BYTE, left) + (count > 0);
#endif
}

enum bit_value {
    ZEROS,
    ONES
};

/* The position after `count` more bits of that value. It gives up once it has passed `end`. */
ALWAYS_INLINE uint64_t bits_skip(struct section section, uint64_t position, uint64_t end,
                                 enum bit_value value, uint64_t count)
{
    for (; position < end; position += BITS_AT_ONCE) {
        uint64_t word = bits_from(section, position);
        word = lowest_bits(value == ONES ? word : ~word, BITS_AT_ONCE);
        unsigned here = count_ones(word);
        if (count <= here)
            return position + after_ones(word, (unsigned)count);
        count -= here;
    }
    return position;
}

/* The position of the next one, with the same limit. */
ALWAYS_INLINE uint64_t bits_next_one(struct section section, uint64_t position, uint64_t end)
{
    uint64_t word;
    while (UNLIKELY(!(word = bits_from(section, position)))) {
        if (position >= end)
            return position;
        position += BITS_AT_ONCE;
    }
    return position + (unsigned)__builtin_ctzll(word);
}

#endif
