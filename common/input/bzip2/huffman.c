#include "common/input/bzip2/huffman.h"

/* Each length is the one before it, changed by steps: 10 is up, 11 is down, and 0 ends them. */
static bool read_lengths(struct bit_reader *reader, unsigned symbol_count, uint8_t *lengths)
{
    unsigned length = bit_reader_take(reader, 5);
    for (unsigned symbol = 0; symbol < symbol_count;) {
        if (length < 1 || length > HUFFMAN_MAX_BITS || bit_reader_is_past_end(reader))
            return false;
        if (bit_reader_take(reader, 1))
            length = bit_reader_take(reader, 1) ? length - 1 : length + 1;
        else
            lengths[symbol++] = (uint8_t)length;
    }
    return true;
}

/* Lengths that ask for more words than there are leave the last symbols without one. That is no
 * fault in itself, since a block need not use each of its codes. */
bool huffman_read(struct huffman_code *code, struct bit_reader *reader, unsigned symbol_count)
{
    enum {
        SPARE_BITS = HUFFMAN_MAX_BITS - HUFFMAN_SHORT_BITS
    };
    uint8_t lengths[HUFFMAN_MAX_SYMBOLS];
    if (!read_lengths(reader, symbol_count, lengths))
        return false;
    memset(code, 0, sizeof *code);
    uint32_t word = 0;
    uint16_t rank = 0;
    for (unsigned bits = 1; bits <= HUFFMAN_MAX_BITS; bits++) {
        code->first_ranks[bits] = rank;
        for (uint16_t symbol = 0; symbol < symbol_count && !(word >> HUFFMAN_MAX_BITS); symbol++) {
            if (lengths[symbol] != bits)
                continue;
            code->symbols_by_rank[rank++] = symbol;
            uint32_t end = word + (1u << (HUFFMAN_MAX_BITS - bits));
            for (; bits <= HUFFMAN_SHORT_BITS && word < end; word += 1 << SPARE_BITS)
                code->short_words[word >> SPARE_BITS] =
                    (struct huffman_match){(uint16_t)bits, symbol};
            word = end;
        }
        code->ends[bits] = word;
    }
    return true;
}

struct huffman_match huffman_match_long_word(const struct huffman_code *code, uint32_t padded_word)
{
    for (unsigned bits = HUFFMAN_SHORT_BITS + 1; bits <= HUFFMAN_MAX_BITS; bits++) {
        if (padded_word < code->ends[bits]) {
            uint32_t offset = (padded_word - code->ends[bits - 1]) >> (HUFFMAN_MAX_BITS - bits);
            return (struct huffman_match){(uint16_t)bits,
                                          code->symbols_by_rank[code->first_ranks[bits] + offset]};
        }
    }
    return (struct huffman_match){0, HUFFMAN_NO_SYMBOL};
}
