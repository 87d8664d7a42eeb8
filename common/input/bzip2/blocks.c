#include "common/input/bzip2/blocks.h"

static const uint64_t BLOCK_MARK = 0x314159265359, END_MARK = 0x177245385090;

enum {
    MAX_BLOCK_BITS = 8 * (4 << 20), /* far more than 900,000 symbols can take */
};

static bool is_at(struct text file, uint64_t position, uint64_t mark)
{
    return position + BZIP2_MARK_BITS <= 8 * (uint64_t)file.length &&
           __builtin_bswap64(load_u64(file.bytes + position / 8)) << position % 8 >>
                   (64 - BZIP2_MARK_BITS) ==
               mark;
}

/* A mark covers at least five whole bytes, so one pair of them starts at a multiple of four. The
 * table holds every 16 bits that lie within a mark. */
static const bool *mark_fragments(void)
{
    static bool fragments[1 << 16];
    if (!fragments[BLOCK_MARK & 0xffff])
        for (unsigned shift = 0; shift <= BZIP2_MARK_BITS - 16; shift++)
            fragments[BLOCK_MARK >> shift & 0xffff] = fragments[END_MARK >> shift & 0xffff] = true;
    return fragments;
}

uint64_t bzip2_find_mark(struct text file, uint64_t position)
{
    const bool *fragments = mark_fragments();
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    uint64_t end = min_u64(file.length, (position + MAX_BLOCK_BITS) / 8);
    for (uint64_t byte = position / 32 * 4; byte + 2 <= end; byte += 4) {
        if (LIKELY(!fragments[bytes[byte] << 8 | bytes[byte + 1]]))
            continue;
        for (uint64_t bit = max_u64(position + 32, 8 * byte) - 32; bit <= 8 * byte; bit++)
            if (is_at(file, bit, BLOCK_MARK) || is_at(file, bit, END_MARK))
                return bit;
    }
    return UINT64_MAX;
}

enum bzip2_step bzip2_next_block(struct text file, uint64_t position, struct bzip2_block *block,
                                 struct bzip2_check *check)
{
    while (is_at(file, position, END_MARK)) {
        uint64_t next_stream = (position + BZIP2_MARK_BITS + BZIP2_CRC_BITS + 7) / 8;
        if (next_stream > file.length)
            return BZIP2_BROKEN;
        struct bit_reader reader = bit_reader_at(file, position + BZIP2_MARK_BITS);
        if (check)
            bzip2_check_add_end(check, bit_reader_take(&reader, BZIP2_CRC_BITS));
        block->start = 8 * next_stream;
        /* Like bzip2, ignore what trails the last stream. */
        if (file.length - next_stream < 3 || memcmp(file.bytes + next_stream, "BZh", 3) != 0)
            return BZIP2_END;
        position = 8 * next_stream + BZIP2_HEADER_BITS;
    }
    if (!is_at(file, position, BLOCK_MARK))
        return BZIP2_BROKEN;
    block->start = position;
    return BZIP2_BLOCK;
}
