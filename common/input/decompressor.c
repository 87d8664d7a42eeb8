#include "common/input/decompressor.h"

#include "common/input/bzip2/decoder.h"

#define ZLIB_CONST
#include <lzma.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    OUTPUT_BYTES = 128 << 10,
    BZIP2_OUTPUT_BYTES = 1 << 20, /* a usual block is checked before any of it is read */
    SMALL_STATE_BYTES = 1 << 20,  /* zlib's, and the others' beside their windows */
    BZIP2_STATE_BYTES = 8 << 20,
    GZIP_ONLY_WINDOW_BITS = 16 + MAX_WBITS,
    GZIP_FIRST_BYTE = 0x1f,
};

struct decompressor {
    enum compression compression;
    const char *name;
    struct buffer output;
    bool between_streams;
    z_stream gzip;
    lzma_stream xz;
    ZSTD_DCtx *zstd;
    struct bzip2_decoder *bzip2;
    bool is_inside_block;
    struct bzip2_check bzip2_check;
    uint64_t bzip2_position; /* in bits, from the start of the input that is left */
};

/* Kept from file to file: clearing its pages would cost more than a tiny file does. */
static _Thread_local struct bzip2_decoder *spare_bzip2;

static _Noreturn void lack_memory(const struct decompressor *decompressor)
{
    fail_needs_memory(
        0, "cannot decompress %s: its %s window needs more memory than there is; raise --memory",
        decompressor->name, compression_name(decompressor->compression));
}

static enum decompressor_state step_gzip(struct decompressor *decompressor, struct text *input)
{
    z_stream *stream = &decompressor->gzip;
    if (decompressor->between_streams) {
        /* Tapes pad a file with zeros, which gzip passes over. */
        while (input->length > 0 && *input->bytes == 0)
            *input = text_between(input->bytes + 1, text_end(*input));
        if (input->length == 0)
            return DECOMPRESSOR_BUSY;
        if (*input->bytes != GZIP_FIRST_BYTE)
            return DECOMPRESSOR_TRAILING_BYTES;
        inflateReset(stream);
    }
    stream->next_in = (const Bytef *)input->bytes;
    stream->avail_in = (uInt)min_u64(input->length, DECOMPRESSOR_INPUT_BYTES);
    stream->next_out = (Bytef *)decompressor->output.bytes;
    stream->avail_out = OUTPUT_BYTES;
    int status = inflate(stream, Z_NO_FLUSH);
    *input = text_between((const char *)stream->next_in, text_end(*input));
    decompressor->output.length = OUTPUT_BYTES - stream->avail_out;
    decompressor->between_streams = status == Z_STREAM_END;
    if (status == Z_MEM_ERROR)
        lack_memory(decompressor);
    return status == Z_OK || status == Z_STREAM_END ? DECOMPRESSOR_BUSY
           : status == Z_BUF_ERROR                  ? DECOMPRESSOR_CUT_SHORT
                                                    : DECOMPRESSOR_CORRUPT;
}

static enum decompressor_state start_bzip2_block(struct decompressor *decompressor,
                                                 struct text *input)
{
    struct bzip2_block block;
    enum bzip2_step step =
        bzip2_next_block(*input, decompressor->bzip2_position, &block, &decompressor->bzip2_check);
    if (step == BZIP2_BROKEN || !bzip2_check_holds(&decompressor->bzip2_check))
        return DECOMPRESSOR_CORRUPT;
    if (step == BZIP2_END)
        return block.start / 8 == input->length ? DECOMPRESSOR_DONE : DECOMPRESSOR_TRAILING_BYTES;
    if (!bzip2_decode_start(decompressor->bzip2, *input, &block))
        return DECOMPRESSOR_CORRUPT;
    bzip2_check_add_block(&decompressor->bzip2_check, block.crc);
    *input = text_between(input->bytes + block.end / 8, text_end(*input));
    decompressor->bzip2_position = block.end % 8;
    return DECOMPRESSOR_BUSY;
}

static enum decompressor_state step_bzip2(struct decompressor *decompressor, struct text *input)
{
    enum decompressor_state state =
        decompressor->is_inside_block ? DECOMPRESSOR_BUSY : start_bzip2_block(decompressor, input);
    if (state != DECOMPRESSOR_BUSY)
        return state;
    if (!bzip2_decode_more(decompressor->bzip2, BZIP2_OUTPUT_BYTES, &decompressor->output)) {
        decompressor->output.length = 0;
        return DECOMPRESSOR_CORRUPT;
    }
    decompressor->is_inside_block = bzip2_has_more(decompressor->bzip2);
    return DECOMPRESSOR_BUSY;
}

static enum decompressor_state step_xz(struct decompressor *decompressor, struct text *input)
{
    lzma_stream *stream = &decompressor->xz;
    stream->next_in = (const uint8_t *)input->bytes;
    stream->avail_in = input->length;
    stream->next_out = (uint8_t *)decompressor->output.bytes;
    stream->avail_out = OUTPUT_BYTES;
    lzma_ret status = lzma_code(stream, input->length ? LZMA_RUN : LZMA_FINISH);
    *input = text_between((const char *)stream->next_in, text_end(*input));
    decompressor->output.length = OUTPUT_BYTES - stream->avail_out;
    if (status == LZMA_MEMLIMIT_ERROR || status == LZMA_MEM_ERROR)
        lack_memory(decompressor);
    return status == LZMA_OK           ? DECOMPRESSOR_BUSY
           : status == LZMA_STREAM_END ? DECOMPRESSOR_DONE
           : status == LZMA_BUF_ERROR  ? DECOMPRESSOR_CUT_SHORT
                                       : DECOMPRESSOR_CORRUPT;
}

static enum decompressor_state step_zstd(struct decompressor *decompressor, struct text *input)
{
    ZSTD_inBuffer from = {input->bytes, input->length, 0};
    ZSTD_outBuffer to = {decompressor->output.bytes, OUTPUT_BYTES, 0};
    size_t status = ZSTD_decompressStream(decompressor->zstd, &to, &from);
    ZSTD_ErrorCode error = ZSTD_getErrorCode(status);
    if (error == ZSTD_error_frameParameter_windowTooLarge || error == ZSTD_error_memory_allocation)
        lack_memory(decompressor);
    if (error != ZSTD_error_no_error)
        return DECOMPRESSOR_CORRUPT;
    *input = text_between(input->bytes + from.pos, text_end(*input));
    decompressor->output.length = to.pos;
    decompressor->between_streams = status == 0;
    return from.size == 0 && to.pos == 0 && status != 0 ? DECOMPRESSOR_CUT_SHORT
                                                        : DECOMPRESSOR_BUSY;
}

enum decompressor_state decompressor_step(struct decompressor *decompressor, struct text *input,
                                          struct text *output)
{
    static enum decompressor_state (*const steps[])(struct decompressor *, struct text *) = {
        [COMPRESSION_GZIP] = step_gzip,
        [COMPRESSION_BZIP2] = step_bzip2,
        [COMPRESSION_XZ] = step_xz,
        [COMPRESSION_ZSTD] = step_zstd,
    };
    decompressor->output.length = 0;
    enum decompressor_state state = decompressor->between_streams && input->length == 0
                                        ? DECOMPRESSOR_DONE
                                        : steps[decompressor->compression](decompressor, input);
    *output = buffer_text(&decompressor->output);
    return state;
}

static bool start_xz(lzma_stream *stream, uint64_t memory_bytes, uint64_t threads)
{
    const lzma_mt options = {.flags = LZMA_CONCATENATED,
                             .threads = (uint32_t)threads,
                             .memlimit_threading = memory_bytes,
                             .memlimit_stop = memory_bytes};
    return (threads > 1 ? lzma_stream_decoder_mt(stream, &options)
                        : lzma_stream_decoder(stream, memory_bytes, options.flags)) == LZMA_OK;
}

static bool start_zstd(ZSTD_DCtx **context, uint64_t memory_bytes)
{
    const ZSTD_bounds bounds = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax);
    uint64_t bits = min_u64(bit_width(memory_bytes) - 1, (uint64_t)bounds.upperBound);
    *context = ZSTD_createDCtx();
    return *context &&
           !ZSTD_isError(ZSTD_DCtx_setParameter(*context, ZSTD_d_windowLogMax, (int)bits));
}

struct decompressor *decompressor_create(enum compression compression,
                                         struct decompressor_limits limits, const char *name)
{
    struct decompressor *decompressor = allocate(1, sizeof *decompressor);
    decompressor->compression = compression;
    decompressor->name = name;
    if (compression == COMPRESSION_BZIP2) {
        decompressor->bzip2 = spare_bzip2 ? spare_bzip2 : bzip2_decoder_create();
        decompressor->bzip2_position = BZIP2_HEADER_BITS;
        spare_bzip2 = NULL;
    }
    buffer_reserve(&decompressor->output, OUTPUT_BYTES);
    uint64_t memory_bytes = limits.memory_bytes ? limits.memory_bytes : UINT64_MAX;
    if ((compression == COMPRESSION_GZIP &&
         inflateInit2(&decompressor->gzip, GZIP_ONLY_WINDOW_BITS) != Z_OK) ||
        (compression == COMPRESSION_XZ &&
         !start_xz(&decompressor->xz, memory_bytes, limits.threads)) ||
        (compression == COMPRESSION_ZSTD && !start_zstd(&decompressor->zstd, memory_bytes)))
        lack_memory(decompressor);
    return decompressor;
}

void decompressor_free(struct decompressor *decompressor)
{
    if (!decompressor)
        return;
    if (!spare_bzip2)
        spare_bzip2 = decompressor->bzip2;
    else if (decompressor->bzip2)
        bzip2_decoder_free(decompressor->bzip2);
    inflateEnd(&decompressor->gzip);
    lzma_end(&decompressor->xz);
    ZSTD_freeDCtx(decompressor->zstd);
    free(decompressor->output.bytes);
    free(decompressor);
}

/* With a limit of one byte, liblzma stops at the first block's header and says what it wants. */
static uint64_t xz_window_bytes(struct text head)
{
    lzma_stream stream = {.next_in = (const uint8_t *)head.bytes, .avail_in = head.length};
    uint8_t byte;
    stream.next_out = &byte;
    stream.avail_out = 1;
    bool wants = start_xz(&stream, 1, 1) && lzma_code(&stream, LZMA_RUN) == LZMA_MEMLIMIT_ERROR;
    uint64_t bytes = wants ? lzma_memusage(&stream) : 0;
    lzma_end(&stream);
    return bytes;
}

/* RFC 8878, 3.1.1.1. It is rounded up to a power of two, since libzstd's limit is one. */
static uint64_t zstd_window_bytes(struct text head)
{
    const unsigned single_segment = 0x20, least_bits = 10, usual_most = 8 << 20;
    if (head.length < 6 || load_u32(head.bytes) != ZSTD_MAGICNUMBER)
        return usual_most;
    uint8_t flags = (uint8_t)head.bytes[4], window = (uint8_t)head.bytes[5];
    unsigned bits = flags & single_segment
                        ? bit_width(ZSTD_getFrameContentSize(head.bytes, head.length))
                        : least_bits + window / 8U + (window % 8 != 0);
    return UINT64_C(1) << min_u64(bits, 62);
}

uint64_t decompressor_memory_needed(struct text head)
{
    switch (compression_of(head)) {
    case COMPRESSION_PLAIN:
        return 0;
    case COMPRESSION_BZIP2:
        return BZIP2_STATE_BYTES;
    case COMPRESSION_XZ:
        return SMALL_STATE_BYTES + xz_window_bytes(head);
    case COMPRESSION_ZSTD:
        return SMALL_STATE_BYTES + zstd_window_bytes(head);
    default:
        return SMALL_STATE_BYTES;
    }
}
