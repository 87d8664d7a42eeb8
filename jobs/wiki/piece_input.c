#include "jobs/wiki/piece_input.h"

#include "common/input/bzip2/decoder.h"
#include "common/mapped_file.h"
#include "common/progress.h"

#include <stdlib.h>

enum {
    STEP_BYTES = 1 << 20
};

struct stream {
    struct mapped_file file;
    struct piece piece;
    struct byte_sink sink;
    bool is_wanted;
    uint64_t position, bytes_to_skip;
};

static struct text packed(const struct stream *stream)
{
    return (struct text){stream->file.bytes, stream->file.length};
}

static void leave_behind(const struct stream *stream, uint64_t offset)
{
    mapped_file_release_before(&stream->file, offset);
    progress_report(offset, stream->file.length);
}

static struct text next_bytes(void *context)
{
    struct stream *stream = context;
    leave_behind(stream, stream->position);
    struct text step = {stream->file.bytes + stream->position,
                        min_u64(STEP_BYTES, stream->file.length - stream->position)};
    stream->position += step.length;
    return step;
}

static bool pass_on(void *context, struct text xml)
{
    struct stream *stream = context;
    size_t skipped = min_u64(stream->bytes_to_skip, xml.length);
    stream->bytes_to_skip -= skipped;
    return stream->is_wanted = stream->sink.take(
               stream->sink.context, (struct text){xml.bytes + skipped, xml.length - skipped});
}

static bool read_blocks(struct stream *stream, struct bzip2_decoder *decoder, struct buffer *xml)
{
    struct piece piece = stream->piece;
    for (struct bzip2_block block = {.end = piece.first_bit}; stream->is_wanted;) {
        leave_behind(stream, min_u64(block.end / 8, stream->file.length));
        enum bzip2_step step = bzip2_next_block(packed(stream), block.end, &block);
        if (step != BZIP2_BLOCK)
            return step == BZIP2_END && piece.is_last;
        if (!bzip2_decode(decoder, packed(stream), &block, xml))
            return false;
        if (!piece.is_last && block.start >= piece.tail_bit) {
            pass_on(stream, (struct text){xml->bytes, min_u64(xml->length, piece.tail_bytes)});
            break;
        }
        pass_on(stream, buffer_text(xml));
    }
    return true;
}

static bool read_bzip2(struct stream *stream)
{
    struct bzip2_decoder *decoder = bzip2_decoder_create();
    struct buffer xml = {0};
    bool is_sound = read_blocks(stream, decoder, &xml);
    free(xml.bytes);
    bzip2_decoder_free(decoder);
    return is_sound;
}

bool piece_input_read(const struct piece_input *input, struct byte_sink sink)
{
    struct slice slice = input->slice;
    struct stream stream = {.file = mapped_file_open_range(slice.path, slice.offset, slice.length),
                            .piece = input->piece,
                            .sink = sink,
                            .is_wanted = true,
                            .bytes_to_skip = input->piece.skip_bytes};
    bool is_sound = true;
    if (input->compression == COMPRESSION_PLAIN)
        while (stream.is_wanted && stream.position < stream.file.length)
            pass_on(&stream, next_bytes(&stream));
    else if (input->compression == COMPRESSION_BZIP2)
        is_sound = read_bzip2(&stream);
    else
        is_sound = compressed_stream_read(input->compression, input->memory_bytes, slice.name,
                                          (struct byte_source){next_bytes, &stream}, sink);
    mapped_file_close(&stream.file);
    return is_sound;
}
