#include "jobs/wiki/compressed_stream.h"

#include "common/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20,
    READ_BYTES = 256 << 10,
    STATUS_GZIP_WARNING = 2, /* for bytes after the last member */
};

struct filter {
    struct decompressor child;
    int input, output; /* -1 once closed */
};

static struct filter start_filter(enum compression compression, uint64_t memory_bytes)
{
    int input[2], output[2];
    if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        fcntl(input[1], F_SETFL, O_NONBLOCK) != 0)
        fail_errno("cannot start %s", compression_name(compression));
    /* Only advice: a smaller pipe means more switches between the two processes. */
    (void)fcntl(output[0], F_SETPIPE_SZ, PIPE_BYTES);
    signal(SIGPIPE, SIG_IGN);

    struct decompressor_limits limits = {memory_bytes, 1};
    struct filter filter = {decompressor_start(compression, limits, input[0], output[1]), input[1],
                            output[0]};
    close(input[0]);
    close(output[1]);
    return filter;
}

static void close_pipe(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void write_some(struct filter *filter, struct byte_source source, struct text *pending)
{
    if (pending->length == 0)
        *pending = source.next(source.context);
    ssize_t written = pending->length ? write(filter->input, pending->bytes, pending->length) : 0;
    if (written > 0)
        *pending = (struct text){pending->bytes + written, pending->length - (size_t)written};
    else if (written == 0 || errno == EPIPE)
        close_pipe(&filter->input);
    else if (errno != EAGAIN && errno != EINTR)
        fail_errno("cannot write to a decompressor");
}

/* Returns whether the sink wants more. */
static bool read_some(struct filter *filter, struct byte_sink sink, char *bytes)
{
    ssize_t length = read(filter->output, bytes, READ_BYTES);
    if (length == 0)
        close_pipe(&filter->output);
    else if (length < 0 && errno != EINTR)
        fail_errno("cannot read from a decompressor");
    progress_tick();
    return length <= 0 || sink.take(sink.context, (struct text){bytes, (size_t)length});
}

bool compressed_stream_read(enum compression compression, uint64_t memory_bytes,
                            const char *file_name, struct byte_source source, struct byte_sink sink)
{
    struct filter filter = start_filter(compression, memory_bytes);
    struct text pending = {0};
    char *bytes = reallocate(NULL, READ_BYTES, 1);
    bool wanted = true;
    while (wanted && filter.output >= 0) {
        struct pollfd ready[] = {{filter.input, POLLOUT, 0}, {filter.output, POLLIN, 0}};
        if (poll(ready, LENGTH_OF(ready), -1) < 0 && errno != EINTR)
            fail_errno("cannot wait for a decompressor");
        if (ready[0].revents)
            write_some(&filter, source, &pending);
        else if (ready[1].revents)
            wanted = read_some(&filter, sink, bytes);
    }
    free(bytes);
    close_pipe(&filter.input);
    close_pipe(&filter.output);
    if (!wanted) {
        decompressor_abandon(&filter.child);
        return true;
    }
    int status = decompressor_wait(&filter.child, file_name);
    return status == 0 || (compression == COMPRESSION_GZIP && status == STATUS_GZIP_WARNING);
}
