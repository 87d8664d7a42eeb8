/* An n-gram as a sort key: one word id, the pivot, then the others in one integer, the rest.
 *
 * Word ids follow the words' byte order, so comparing keys compares words. Counts are kept in
 * "context order": w1 w2 w3 w4 has the pivot w3, the last word of its context, and the rest
 * w2 w1 w4. A context's followers then lie together, and so do all the contexts that back off to
 * the same shorter one. Outputs use "text order", where the pivot is simply the first word. */
#ifndef COMMON_GRAMS_GRAM_H
#define COMMON_GRAMS_GRAM_H

#include "lib/model/word_id.h"

typedef unsigned __int128 gram_key;

enum {
    MIN_ORDER = 2,
    MAX_ORDER = 10,
    MAX_TABLE_ORDER = 5, /* of the JSON tables and the databases */
    MAX_WORD_BITS = 30,
    MAX_REST_BITS = 121, /* merging needs the other seven */
    MAX_WORDS = (1 << MAX_WORD_BITS) - 2,
    NO_WORD = 0, /* pads a context that reaches back past the start of its sentence */
    END_OF_GRAMS = MAX_WORDS + 1, /* the pivot of a stream that has ended; sorts last */
};

#define MAX_COUNT (((uint64_t)1 << 56) - 1)

/* The largest vocabulary, markers included, whose n-grams of this order fit a key. */
static inline word_id max_words_at_order(unsigned order)
{
    unsigned word_bits = MAX_REST_BITS / (order - 1);
    return word_bits >= MAX_WORD_BITS ? MAX_WORDS : ((word_id)1 << word_bits) - 1;
}

struct gram {
    gram_key rest;
    uint64_t count; /* or another value; where grams carry payloads, the payload's length */
    word_id pivot;
    uint32_t payload_offset;
};

/* What a sorted stream's keys look like. */
struct gram_shape {
    unsigned rest_words;
    unsigned word_bits;
    bool has_payloads;
};

/* The hottest loops are compiled once for each width, because most models' keys fit one register.
 */
enum key_width {
    NARROW_KEYS, /* below 2^63 */
    WIDE_KEYS,
};

static inline enum key_width key_width_for(unsigned bits)
{
    return bits < 63 ? NARROW_KEYS : WIDE_KEYS;
}

/* Changes no key of that width; it tells the compiler that a narrow key has no upper half. */
ALWAYS_INLINE gram_key gram_key_fit(gram_key key, enum key_width width)
{
    return width == NARROW_KEYS ? (uint64_t)key : key;
}

ALWAYS_INLINE gram_key gram_key_shift_down(gram_key key, unsigned bits, enum key_width width)
{
    return width == NARROW_KEYS ? (uint64_t)key >> bits : key >> bits;
}

ALWAYS_INLINE gram_key gram_key_shift_up(gram_key key, unsigned bits, enum key_width width)
{
    return width == NARROW_KEYS ? (uint64_t)key << bits : key << bits;
}

static inline word_id gram_key_last_word(gram_key key, unsigned word_bits)
{
    return (word_id)key & (((word_id)1 << word_bits) - 1);
}

/* Shifts by one word. The mask tells the compiler that the shift is short, which spares it the
 * general 128-bit case. */
static inline gram_key gram_key_drop_word(gram_key key, unsigned word_bits)
{
    return key >> (word_bits & 31);
}

static inline gram_key gram_key_add_word(gram_key key, word_id word, unsigned word_bits)
{
    return key << (word_bits & 31) | word;
}

static inline struct gram gram_pack(const word_id *words, unsigned length, unsigned word_bits)
{
    struct gram gram = {.pivot = words[0]};
    for (unsigned i = 1; i < length; i++)
        gram.rest = gram_key_add_word(gram.rest, words[i], word_bits);
    return gram;
}

static inline void gram_unpack(const struct gram *gram, unsigned length, unsigned word_bits,
                               word_id *words)
{
    gram_key rest = gram->rest;
    for (unsigned i = length; i-- > 1; rest = gram_key_drop_word(rest, word_bits))
        words[i] = gram_key_last_word(rest, word_bits);
    words[0] = gram->pivot;
}

#endif
