#include "mapper/wiki/decompressor.h"

#include "common/child.h"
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
    STATUS_NOT_STARTED = 127,
};

/* A decompressor has the name of its format. */
static const char *const PACKINGS[] = {
    [PACKING_PLAIN] = "plain", [PACKING_GZIP] = "gzip", [PACKING_BZIP2] = "bzip2",
    [PACKING_XZ] = "xz",       [PACKING_ZSTD] = "zstd",
};

enum packing packing_named(const char *name)
{
    for (enum packing packing = 0; packing < LENGTH_OF(PACKINGS); packing++)
        if (strcmp(name, PACKINGS[packing]) == 0)
            return packing;
    fail_usage("'%s' is not one of plain, gzip, bzip2, xz and zstd", name);
}

struct filter {
    pid_t pid;
    int input, output; /* -1 once closed */
};

static struct filter start_filter(enum packing packing)
{
    int input[2], output[2], silence = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (silence < 0 || pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        fcntl(input[1], F_SETFL, O_NONBLOCK) != 0)
        fail_errno("cannot start %s", PACKINGS[packing]);
    /* Only advice: a smaller pipe means more switches between the two processes. */
    (void)fcntl(output[0], F_SETPIPE_SZ, PIPE_BYTES);
    signal(SIGPIPE, SIG_IGN);

    const char *argv[] = {PACKINGS[packing], "-dc", NULL};
    struct filter filter = {child_start(argv, input[0], output[1], silence), input[1], output[0]};
    close(input[0]);
    close(output[1]);
    close(silence);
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

/* A decompressor that is missing or was killed says nothing about the data. */
static bool judge(enum packing packing, int status)
{
    const char *program = PACKINGS[packing];
    if (status == STATUS_NOT_STARTED)
        fail("cannot run %s; install it, or run `make deps`", program);
    if (status > STATUS_NOT_STARTED)
        fail("%s was ended by signal %d; run the same command again", program, status - 128);
    return status == 0 || (packing == PACKING_GZIP && status == STATUS_GZIP_WARNING);
}

bool decompress(enum packing packing, struct byte_source source, struct byte_sink sink)
{
    struct filter filter = start_filter(packing);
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
    if (!wanted)
        kill(filter.pid, SIGKILL);
    close_pipe(&filter.input);
    close_pipe(&filter.output);
    int status = child_wait(filter.pid);
    return !wanted || judge(packing, status);
}
