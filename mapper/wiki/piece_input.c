#include "mapper/wiki/piece_input.h"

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
    uint64_t position; /* in bytes; for bzip2, in bits */
    uint64_t bytes_to_skip;
    enum bzip2_step last_step;
    struct buffer block;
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

/* Gives the blocks before the tail. */
static bool next_block(struct stream *stream, struct bzip2_block *block)
{
    leave_behind(stream, min_u64(stream->position / 8, stream->file.length));
    stream->last_step = bzip2_next_block(packed(stream), stream->position, block);
    return stream->last_step == BZIP2_BLOCK &&
           (stream->piece.is_last || block->start < stream->piece.tail_bit);
}

static struct text next_wrapped_block(void *context)
{
    struct stream *stream = context;
    struct bzip2_block block;
    stream->block.length = 0;
    if (next_block(stream, &block)) {
        bzip2_wrap_block(packed(stream), block, &stream->block);
        stream->position = block.end;
    }
    return buffer_text(&stream->block);
}

static bool read_blocks_together(struct stream *stream, unsigned threads)
{
    struct bzip2_block first;
    return !next_block(stream, &first) ||
           decompress(PACKING_BZIP2, threads, (struct byte_source){next_wrapped_block, stream},
                      (struct byte_sink){pass_on, stream});
}

static bool read_blocks_singly(struct stream *stream)
{
    for (struct bzip2_block block; stream->is_wanted && next_block(stream, &block);
         stream->position = block.end) {
        if (!decompress_bzip2_block(packed(stream), &block, &stream->block))
            return false;
        pass_on(stream, buffer_text(&stream->block));
    }
    return true;
}

static bool read_tail(struct stream *stream)
{
    struct bzip2_block tail;
    if (bzip2_next_block(packed(stream), stream->position, &tail) != BZIP2_BLOCK ||
        !decompress_bzip2_block(packed(stream), &tail, &stream->block) ||
        stream->block.length < stream->piece.tail_bytes)
        return false;
    pass_on(stream, (struct text){stream->block.bytes, stream->piece.tail_bytes});
    return true;
}

static bool read_bzip2(struct stream *stream, const struct piece_input *input)
{
    stream->position = stream->piece.first_bit;
    if (!(input->block_by_block ? read_blocks_singly(stream)
                                : read_blocks_together(stream, input->threads)))
        return false;
    if (!stream->is_wanted)
        return true;
    return stream->piece.is_last ? stream->last_step == BZIP2_END : read_tail(stream);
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
    if (input->packing == PACKING_PLAIN)
        while (stream.is_wanted && stream.position < stream.file.length)
            pass_on(&stream, next_bytes(&stream));
    else if (input->packing == PACKING_BZIP2)
        is_sound = read_bzip2(&stream, input);
    else
        is_sound = decompress(input->packing, 1, (struct byte_source){next_bytes, &stream}, sink);
    free(stream.block.bytes);
    mapped_file_close(&stream.file);
    return is_sound;
}
