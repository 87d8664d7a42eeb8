#include "runner/remote/request.h"

#include "common/files.h"
#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    LOCK_POLL_MILLISECONDS = 10
};

static bool stays_inside(const char *path)
{
    char *enclosed = format_string("/%s/", path);
    bool inside = !strstr(enclosed, "//") && !strstr(enclosed, "/../");
    free(enclosed);
    return inside;
}

static bool prepare_place(struct wire *wire, const char *path)
{
    if (wire_require(wire, stays_inside(path)))
        make_parent_directories(path);
    return !wire->fault;
}

/* Another slice of the same file may be there already. */
static void receive_data(struct wire *wire, const char *path, uint64_t size_bytes)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0 || ftruncate(fd, (off_t)size_bytes) != 0)
        fail_errno("cannot write %s", path);
    struct frame frame;
    while ((frame = wire_receive(wire)).kind == FRAME_DATA) {
        if (lseek(fd, (off_t)frame.numbers[0], SEEK_SET) < 0 ||
            !write_fully(fd, frame.text.bytes, frame.text.length))
            fail_errno("cannot write %s", path);
        wire_beat(wire, (struct progress){0});
    }
    wire_require(wire, frame.kind == FRAME_END);
    if (close(fd) != 0)
        fail_errno("cannot write %s", path);
}

/* Whoever holds the lock is getting the file, so that tasks which start together get it once. */
static int lock_key(struct wire *wire, const char *cached_path)
{
    char *path = format_string("%s.lock", cached_path);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    for (uint64_t polls = 0; !wire->fault && (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) != 0);) {
        if (errno != EWOULDBLOCK)
            fail_errno("cannot lock %s", path);
        wire_beat(wire, (struct progress){.ticks = ++polls});
        poll(NULL, 0, LOCK_POLL_MILLISECONDS);
    }
    free(path);
    return fd;
}

static void receive_shared(struct wire *wire, const char *path, uint64_t size_bytes, uint64_t key)
{
    char *cached_path = format_string("../%016" PRIx64, key);
    int lock = lock_key(wire, cached_path);
    bool cached = link(cached_path, path) == 0;
    wire_send(wire, (struct frame){FRAME_CACHED, .numbers = {cached}});
    if (!cached)
        receive_data(wire, path, size_bytes);
    /* If this fails, the next task just gets the file too. */
    if (!cached && !wire->fault)
        (void)!link(path, cached_path);
    close(lock);
    free(cached_path);
}

struct request request_receive(struct wire *wire)
{
    struct request request = {0};
    struct frame frame;
    while ((frame = wire_receive(wire)).kind == FRAME_FILE &&
           prepare_place(wire, frame.text.bytes)) {
        char *path = format_string("%s", frame.text.bytes);
        if (frame.numbers[1])
            receive_shared(wire, path, frame.numbers[0], frame.numbers[1]);
        else
            receive_data(wire, path, frame.numbers[0]);
        free(path);
    }
    for (; frame.kind == FRAME_OUTPUT && prepare_place(wire, frame.text.bytes);
         frame = wire_receive(wire))
        records_put(&request.outputs, frame.text.bytes);
    request.command = frame.text;
    wire_require(wire, frame.kind == FRAME_RUN && frame.text.length > 0 &&
                           frame.text.bytes[frame.text.length - 1] == '\0');
    return request;
}
