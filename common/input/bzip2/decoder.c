#include "common/input/bzip2/decoder.h"

#include "common/input/bzip2/crc.h"
#include "common/input/bzip2/row_walk.h"

enum {
    RUN_BYTES = 4, /* equal ones; the next byte says how many more of them follow */
    SCAN_PADDING_BYTES = 16,
};

struct bzip2_decoder {
    struct last_column column;
    struct row_walk walk;
    char text[BZIP2_MAX_ROWS + SCAN_PADDING_BYTES];
};

struct bzip2_decoder *bzip2_decoder_create(void)
{
    return pages_allocate(sizeof(struct bzip2_decoder));
}

void bzip2_decoder_free(struct bzip2_decoder *decoder)
{
    pages_free(decoder, sizeof *decoder);
}

/* Returns the first place of RUN_BYTES equal bytes, or one that is not before `end`. */
static const char *find_run(const char *at, const char *end)
{
    const uint64_t ones = 0x0101010101010101;
    for (; at < end; at += 8) {
        uint64_t bytes = load_u64(at);
        uint64_t differences =
            (bytes ^ load_u64(at + 1)) | (bytes ^ load_u64(at + 2)) | (bytes ^ load_u64(at + 3));
        uint64_t zeros = (differences - ones) & ~differences & ones << 7;
        if (zeros)
            return at + __builtin_ctzll(zeros) / 8;
    }
    return at;
}

static void expand_runs(const char *at, const char *end, struct buffer *decoded)
{
    for (const char *run; end - (run = find_run(at, end)) > RUN_BYTES; at = run + RUN_BYTES + 1) {
        buffer_put_range(decoded, at, run);
        size_t length = RUN_BYTES + (size_t)(uint8_t)run[RUN_BYTES];
        memset(buffer_reserve(decoded, length), *run, length);
        decoded->length += length;
    }
    buffer_put_range(decoded, at, end);
}

bool bzip2_decode(struct bzip2_decoder *decoder, struct text file, struct bzip2_block *block,
                  struct buffer *decoded)
{
    struct bit_reader reader = bit_reader_at(file, block->start + BZIP2_MARK_BITS);
    block->crc = bit_reader_take(&reader, BZIP2_CRC_BITS);
    bool is_randomised = bit_reader_take(&reader, 1);
    uint32_t text_row = bit_reader_take(&reader, 24);
    if (is_randomised || !last_column_read(&decoder->column, &reader) ||
        text_row >= decoder->column.row_count)
        return false;
    block->end = bit_reader_position(&reader);
    row_walk_invert(&decoder->walk, &decoder->column, text_row, decoder->text);
    decoded->length = 0;
    expand_runs(decoder->text, decoder->text + decoder->column.row_count, decoded);
    return bzip2_crc(buffer_text(decoded)) == block->crc;
}
