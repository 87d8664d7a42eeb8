/* One of a block's canonical Huffman codes. */
#ifndef COMMON_INPUT_BZIP2_HUFFMAN_H
#define COMMON_INPUT_BZIP2_HUFFMAN_H

#include "common/input/bzip2/bit_reader.h"

enum {
    HUFFMAN_MAX_SYMBOLS = 258,
    HUFFMAN_MAX_BITS = 20,
    HUFFMAN_SHORT_BITS = 11,
    HUFFMAN_NO_SYMBOL = HUFFMAN_MAX_SYMBOLS,
};

struct huffman_match {
    uint16_t bits, symbol;
};

struct huffman_code {
    /* By the next HUFFMAN_SHORT_BITS; no bits where those only start a longer code word. */
    struct huffman_match short_words[1 << HUFFMAN_SHORT_BITS];
    /* Padded to HUFFMAN_MAX_BITS, the words of `n` bits lie from ends[n - 1] up to ends[n]. */
    uint32_t ends[HUFFMAN_MAX_BITS + 1];
    uint16_t first_ranks[HUFFMAN_MAX_BITS + 1], symbols_by_rank[HUFFMAN_MAX_SYMBOLS];
};

/* Reads the lengths of the code's words. Returns false if they are malformed. */
bool huffman_read(struct huffman_code *code, struct bit_reader *reader, unsigned symbol_count);
struct huffman_match huffman_match_long_word(const struct huffman_code *code, uint32_t padded_word);

ALWAYS_INLINE unsigned huffman_take(const struct huffman_code *code, struct bit_reader *reader)
{
    struct huffman_match match = code->short_words[bit_reader_peek(reader, HUFFMAN_SHORT_BITS)];
    if (UNLIKELY(match.bits == 0))
        match = huffman_match_long_word(code, bit_reader_peek(reader, HUFFMAN_MAX_BITS));
    bit_reader_skip(reader, match.bits);
    return match.symbol;
}

#endif
