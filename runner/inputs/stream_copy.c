#include "runner/inputs/stream_copy.h"

#include "common/child.h"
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

enum {
    BUFFER_BYTES = 1 << 20
};

/* Returns 0 only at the end. */
static size_t read_some(const struct stream *stream, char *buffer, size_t room)
{
    struct pollfd input = {.fd = stream->fd, .events = POLLIN};
    for (uint64_t waited = 0; waited < stream->stall_seconds;) {
        if (poll(&input, 1, 1000) <= 0) {
            waited++;
            continue;
        }
        ssize_t count = read(stream->fd, buffer, room);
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

/* `buffer` holds the stream's first bytes. Returns false, with errno set, if a write fails. */
static bool copy_rest(const struct stream *stream, char *buffer, size_t held, int to)
{
    /* A terminal ends once, and would wait for more if it were read again. */
    bool ended = held < COMPRESSION_HEAD_BYTES;
    for (; held > 0; held = ended ? 0 : read_some(stream, buffer, BUFFER_BYTES))
        if (!write_fully(to, buffer, held))
            return false;
    return true;
}

static void pack_rest(const struct stream *stream, char *buffer, size_t held, int to)
{
    int ends[2], complaints = memory_file_create();
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail_errno("cannot compress %s", stream->name);
    (void)fcntl(ends[0], F_SETPIPE_SZ, BUFFER_BYTES);
    const char *const argv[] = {"zstd", "-1", "--threads=1", "--quiet", "--stdout", NULL};
    pid_t child = child_start(argv, ends[0], to, complaints);
    close(ends[0]);
    bool copied = copy_rest(stream, buffer, held, ends[1]);
    close(ends[1]);
    int status = child_wait(child);
    char *complaint = memory_file_take(complaints, NULL);
    if (status != 0 || !copied)
        fail("cannot compress %s into the work directory: zstd ended with status %d: %.*s",
             stream->name, status, (int)strcspn(complaint, "\n"), complaint);
    free(complaint);
}

void stream_copy(const struct stream *stream, const char *path, bool pack)
{
    char *buffer = allocate(BUFFER_BYTES, 1);
    (void)fcntl(stream->fd, F_SETPIPE_SZ, BUFFER_BYTES);
    size_t held = 0;
    for (size_t count = 1; count > 0 && held < COMPRESSION_HEAD_BYTES; held += count)
        count = read_some(stream, buffer + held, BUFFER_BYTES - held);
    int copy = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool copied = copy >= 0;
    if (copied && pack && compression_of((struct text){buffer, held}) == COMPRESSION_PLAIN)
        pack_rest(stream, buffer, held, copy);
    else if (copied)
        copied = copy_rest(stream, buffer, held, copy);
    if (!copied || close(copy) != 0)
        fail_errno("cannot copy %s into the work directory", stream->name);
    free(buffer);
}
