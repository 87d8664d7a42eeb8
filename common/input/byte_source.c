#include "common/input/byte_source.h"

#include "common/buffer.h"
#include "common/input/lines.h"
#include "common/progress.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STEP_BYTES = 256 << 10,
    RELEASE_BYTES = 4 << 20,
    PIPE_BUFFER_BYTES = 2 * DECOMPRESSOR_INPUT_BYTES,
};

struct byte_source {
    struct byte_source_settings settings;
    const struct mapped_file *file; /* NULL for a pipe */
    size_t released_bytes;
    int fd; /* -1 once it has ended */
    char *pipe_buffer;
    struct text input;
    struct decompressor *decompressor;
    enum decompressor_state state;
    iconv_t converter;
    struct buffer unconverted, converted;
    uint64_t converted_lines;
};

/* Unless the input ends first, it then holds at least `least` bytes. */
static void fill_input(struct byte_source *source, size_t least)
{
    if (source->fd < 0 || source->input.length >= least)
        return;
    char *buffer = source->pipe_buffer;
    memmove(buffer, source->input.bytes, source->input.length);
    source->input.bytes = buffer;
    /* Twice as much, so that what is left is seldom moved. */
    while (source->fd >= 0 && source->input.length < 2 * least - 1) {
        size_t held = source->input.length;
        ssize_t count = read(source->fd, buffer + held, PIPE_BUFFER_BYTES - held);
        if (count < 0 && errno != EINTR)
            fail_errno("cannot read %s", source->settings.name);
        if (count == 0)
            source->fd = -1;
        source->input.length += count > 0 ? (size_t)count : 0;
    }
}

static struct byte_source *start(struct byte_source draft)
{
    struct byte_source *source = allocate(1, sizeof *source);
    *source = draft;
    const struct byte_source_settings *settings = &source->settings;
    if (settings->encoding &&
        (intptr_t)(source->converter = iconv_open("UTF-8", settings->encoding)) == -1)
        fail_usage("--encoding '%s' is unknown; iconv --list shows the names", settings->encoding);
    fill_input(source, COMPRESSION_HEAD_BYTES);
    enum compression compression = compression_of(source->input);
    if (compression != COMPRESSION_PLAIN)
        source->decompressor = decompressor_create(compression, settings->limits, settings->name);
    return source;
}

struct byte_source *byte_source_of_mapping(const struct mapped_file *file,
                                           struct byte_source_settings settings)
{
    return start((struct byte_source){
        .settings = settings, .file = file, .fd = -1, .input = {file->bytes, file->length}});
}

struct byte_source *byte_source_of_pipe(int fd, struct byte_source_settings settings)
{
    char *buffer = allocate(PIPE_BUFFER_BYTES + MAPPED_PADDING_BYTES, 1);
    return start((struct byte_source){
        .settings = settings, .fd = fd, .pipe_buffer = buffer, .input = {buffer, 0}});
}

void byte_source_free(struct byte_source *source)
{
    if (!source)
        return;
    if (source->settings.encoding)
        iconv_close(source->converter);
    decompressor_free(source->decompressor);
    free(source->pipe_buffer);
    free(source->unconverted.bytes);
    free(source->converted.bytes);
    free(source);
}

uint64_t byte_source_position(const struct byte_source *source)
{
    return source->file ? source->file->length - source->input.length : 0;
}

static struct text next_decompressed(struct byte_source *source)
{
    struct text bytes = {"", 0};
    for (; bytes.length == 0 && source->state == DECOMPRESSOR_BUSY; progress_tick()) {
        if (byte_source_position(source) >= source->released_bytes + RELEASE_BYTES)
            mapped_file_release_before(source->file,
                                       source->released_bytes = byte_source_position(source));
        fill_input(source, source->decompressor ? DECOMPRESSOR_INPUT_BYTES : 1);
        if (source->decompressor) {
            source->state = decompressor_step(source->decompressor, &source->input, &bytes);
        } else {
            bytes = (struct text){source->input.bytes, min_u64(source->input.length, STEP_BYTES)};
            source->input = text_between(text_end(bytes), text_end(source->input));
            source->state = bytes.length ? DECOMPRESSOR_BUSY : DECOMPRESSOR_DONE;
        }
    }
    return bytes;
}

/* The start of a character stays unconverted. With no bytes, iconv gives what it still holds. */
static void convert(struct byte_source *source, struct text bytes)
{
    struct buffer *from = &source->unconverted, *to = &source->converted;
    buffer_put(from, bytes);
    char *next = bytes.length ? from->bytes : NULL;
    int cause;
    do {
        size_t room = STEP_BYTES;
        char *end = buffer_reserve(to, room);
        cause = iconv(source->converter, &next, &from->length, &end, &room) + 1 ? 0 : errno;
        to->length += STEP_BYTES - room;
    } while (cause == E2BIG);
    source->converted_lines += lines_count(buffer_text(to), '\n');
    if (cause == EILSEQ)
        fail("%s, line %" PRIu64 ": this is not %s text; check --encoding", source->settings.name,
             source->converted_lines + 1, source->settings.encoding);
    if (next)
        memmove(from->bytes, next, from->length);
}

struct text byte_source_next(struct byte_source *source)
{
    if (!source->settings.encoding)
        return next_decompressed(source);
    source->converted.length = 0;
    struct text bytes;
    do
        convert(source, bytes = next_decompressed(source));
    while (bytes.length > 0 && source->converted.length == 0);
    return buffer_text(&source->converted);
}

enum decompressor_state byte_source_state(const struct byte_source *source)
{
    return source->state;
}

void byte_source_check_end(const struct byte_source *source)
{
    static const char *const causes[] = {
        [DECOMPRESSOR_TRAILING_BYTES] = "other bytes follow its last stream",
        [DECOMPRESSOR_CUT_SHORT] = "it ends inside a stream",
        [DECOMPRESSOR_CORRUPT] = "a stream is not valid",
    };
    if (source->state != DECOMPRESSOR_DONE)
        fail("cannot decompress %s (%s); the file is cut short or corrupt, so get it again",
             source->settings.name, causes[source->state]);
    if (source->unconverted.length > 0)
        fail("%s ends inside a character: it is cut short, or not %s text; check --encoding",
             source->settings.name, source->settings.encoding);
}
