#include "jobs/wiki/piece_input.h"

#include "common/input/byte_source.h"
#include "common/input/bzip2/decoder.h"
#include "common/progress.h"

#include <stdlib.h>

static bool read_blocks(const struct mapped_file *file, struct piece piece, struct byte_sink sink,
                        struct bzip2_check *check)
{
    const struct text bytes = {file->bytes, file->length};
    struct bzip2_decoder *decoder = bzip2_decoder_create();
    struct buffer xml = {0};
    struct bzip2_block block = {.end = piece.first_bit};
    bool is_sound = true;
    for (bool goes_on = true; goes_on; piece.skip_bytes = 0) {
        mapped_file_release_before(file, min_u64(block.end / 8, file->length));
        progress_report(block.end / 8, file->length);
        enum bzip2_step step = bzip2_next_block(bytes, block.end, &block, check);
        if (step != BZIP2_BLOCK || !bzip2_decode(decoder, bytes, &block, &xml)) {
            is_sound = step == BZIP2_END && piece.is_last;
            break;
        }
        /* The next piece checks the block that they share. */
        const bool is_tail = !piece.is_last && block.start >= piece.tail_bit;
        if (!is_tail)
            bzip2_check_add_block(check, block.crc);
        size_t end = is_tail ? min_u64(xml.length, piece.tail_bytes) : xml.length;
        struct text part =
            text_between(xml.bytes + min_u64(piece.skip_bytes, end), xml.bytes + end);
        goes_on = sink.take(sink.context, part) && !is_tail;
    }
    free(xml.bytes);
    bzip2_decoder_free(decoder);
    return is_sound;
}

static bool read_stream(const struct mapped_file *file, const struct piece_input *input,
                        struct byte_sink sink)
{
    struct byte_source *source = byte_source_of_mapping(
        file, (struct byte_source_settings){input->slice.name, NULL, {input->memory_bytes, 1}});
    struct text xml;
    while ((xml = byte_source_next(source)).length > 0 && sink.take(sink.context, xml))
        progress_report(byte_source_position(source), file->length);
    enum decompressor_state end = byte_source_state(source);
    byte_source_free(source);
    return end != DECOMPRESSOR_CUT_SHORT && end != DECOMPRESSOR_CORRUPT;
}

bool piece_input_read(const struct piece_input *input, struct byte_sink sink,
                      struct bzip2_check *check)
{
    struct slice slice = input->slice;
    struct mapped_file file = mapped_file_open_range(slice.path, slice.offset, slice.length);
    bool is_sound = input->compression == COMPRESSION_BZIP2
                        ? read_blocks(&file, input->piece, sink, check)
                        : read_stream(&file, input, sink);
    mapped_file_close(&file);
    return is_sound;
}
