#include "scorer/export/gzip_writer.h"

#include "common/child.h"
#include "common/memory.h"
#include "common/progress.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct gzip_sink {
    struct output_file *file;
    FILE *pipe;
    pid_t gzip;
};

static _Noreturn void fail_to_compress(const struct gzip_sink *sink)
{
    fail("cannot write %s: gzip failed", sink->file->path);
}

static void drain_to_gzip(void *gzip_sink, const char *bytes, size_t length)
{
    struct gzip_sink *sink = gzip_sink;
    if (fwrite(bytes, 1, length, sink->pipe) != length)
        fail_to_compress(sink);
    progress_tick();
}

static void finish_gzip(void *gzip_sink)
{
    struct gzip_sink *sink = gzip_sink;
    if (fclose(sink->pipe) != 0 || child_wait(sink->gzip) != 0)
        fail_to_compress(sink);
    output_file_commit(sink->file);
    free(sink);
}

struct text_writer gzip_writer_create(const char *path)
{
    /* Level 1: on ARPA text the default level takes several times as long as building the model. */
    static const char *const command[] = {"gzip", "-1", "--no-name", NULL};
    struct gzip_sink *sink = allocate(1, sizeof *sink);
    int ends[2];
    sink->file = output_file_create(path);
    if (pipe2(ends, O_CLOEXEC) != 0 || !(sink->pipe = fdopen(ends[1], "w")))
        fail_errno("cannot start gzip");
    signal(SIGPIPE, SIG_IGN);
    sink->gzip = child_start(command, ends[0], sink->file->fd, -1);
    close(ends[0]);
    return text_writer_create_draining(drain_to_gzip, finish_gzip, sink);
}
