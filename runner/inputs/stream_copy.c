#include "runner/inputs/stream_copy.h"

#include "common/files.h"
#include "common/input/compression.h"
#include "common/memory.h"
#include "common/units.h"
#include "runner/status/status.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

enum {
    BUFFER_BYTES = 1 << 20
};

/* Returns 0 only at the end. */
static size_t read_some(const struct stream *stream, int fd, char *buffer, size_t room)
{
    struct pollfd input = {.fd = fd, .events = POLLIN};
    for (uint64_t waited = 0; waited < stream->stall_seconds;) {
        if (poll(&input, 1, 1000) <= 0) {
            waited++;
            continue;
        }
        ssize_t count = read(fd, buffer, room);
        if (count >= 0) {
            status_heartbeat();
            return (size_t)count;
        }
        if (errno != EAGAIN && errno != EINTR)
            fail_errno("cannot read %s", stream->name);
    }
    status_fail("stalled", "stalled: %s gave nothing for %s; see --stall-timeout", stream->name,
                duration_text((double)stream->stall_seconds).text);
}

/* With no bytes, it ends the frame. Returns false, with errno set, if that or a write fails. */
static bool write_compressed(ZSTD_CCtx *compressor, struct text bytes, char *spare, int to)
{
    ZSTD_inBuffer input = {bytes.bytes, bytes.length, 0};
    for (size_t left = 1; bytes.length ? input.pos < input.size : left > 0;) {
        ZSTD_outBuffer output = {spare, BUFFER_BYTES, 0};
        left = ZSTD_compressStream2(compressor, &output, &input,
                                    bytes.length ? ZSTD_e_continue : ZSTD_e_end);
        errno = ENOMEM;
        if (ZSTD_isError(left) || !write_fully(to, spare, output.pos))
            return false;
    }
    return true;
}

static ZSTD_CCtx *start_compressor(void)
{
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (!compressor)
        fail("out of memory");
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1);
    return compressor;
}

void stream_copy(const struct stream *stream, const char *copy_path, bool compress)
{
    /* Without O_NONBLOCK, a named pipe that nobody writes to would escape --stall-timeout. */
    const bool is_stdin = strcmp(stream->path, "-") == 0;
    int from = is_stdin ? STDIN_FILENO : open(stream->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (from < 0)
        fail_errno("cannot read %s", stream->name);
    (void)fcntl(from, F_SETPIPE_SZ, BUFFER_BYTES);
    char *buffer = allocate(2, BUFFER_BYTES), *spare = buffer + BUFFER_BYTES;
    size_t held = 0;
    for (size_t count = 1; count > 0 && held < COMPRESSION_HEAD_BYTES; held += count)
        count = read_some(stream, from, buffer + held, BUFFER_BYTES - held);
    /* A terminal ends once, and would wait for more if it were read again. */
    const bool has_ended = held < COMPRESSION_HEAD_BYTES;
    const bool is_plain = compression_of((struct text){buffer, held}) == COMPRESSION_PLAIN;
    ZSTD_CCtx *compressor = compress && is_plain ? start_compressor() : NULL;
    int to = open(copy_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool is_written = to >= 0;
    for (; to >= 0; held = has_ended ? 0 : read_some(stream, from, buffer, BUFFER_BYTES)) {
        is_written = compressor
                         ? write_compressed(compressor, (struct text){buffer, held}, spare, to)
                         : write_fully(to, buffer, held);
        if (!is_written || held == 0)
            break;
    }
    if (!is_written || close(to) != 0)
        fail_errno("cannot copy %s into the work directory", stream->name);
    if (!is_stdin)
        close(from);
    ZSTD_freeCCtx(compressor);
    free(buffer);
}
