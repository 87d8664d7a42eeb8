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
    struct text unexpanded; /* within `text` */
    uint32_t crc, stored_crc;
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

bool bzip2_has_more(const struct bzip2_decoder *decoder)
{
    return decoder->unexpanded.length > 0;
}

bool bzip2_decode_more(struct bzip2_decoder *decoder, size_t enough_bytes, struct buffer *decoded)
{
    const char *at = decoder->unexpanded.bytes, *end = text_end(decoder->unexpanded);
    for (decoded->length = 0; at < end && decoded->length < enough_bytes;) {
        const char *run = find_run(at, end);
        const bool has_run = end - run > RUN_BYTES;
        buffer_put_range(decoded, at, has_run ? run : end);
        at = has_run ? run + RUN_BYTES + 1 : end;
        if (has_run) {
            size_t length = RUN_BYTES + (size_t)(uint8_t)run[RUN_BYTES];
            memset(buffer_reserve(decoded, length), *run, length);
            decoded->length += length;
        }
    }
    decoder->unexpanded = text_between(at, end);
    decoder->crc = bzip2_crc(decoder->crc, buffer_text(decoded));
    return at < end || decoder->crc == decoder->stored_crc;
}

bool bzip2_decode_start(struct bzip2_decoder *decoder, struct text file, struct bzip2_block *block)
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
    decoder->unexpanded = (struct text){decoder->text, decoder->column.row_count};
    decoder->crc = 0;
    decoder->stored_crc = block->crc;
    return true;
}

bool bzip2_decode(struct bzip2_decoder *decoder, struct text file, struct bzip2_block *block,
                  struct buffer *decoded)
{
    return bzip2_decode_start(decoder, file, block) &&
           bzip2_decode_more(decoder, SIZE_MAX, decoded);
}
