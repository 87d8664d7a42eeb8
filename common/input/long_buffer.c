#include "common/input/long_buffer.h"

#include "common/mapped_file.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *chosen_directory;

void long_buffer_set_directory(const char *directory)
{
    chosen_directory = directory;
}

static const char *directory(void)
{
    const char *variable = getenv("TMPDIR");
    return chosen_directory ? chosen_directory : variable && *variable ? variable : "/tmp";
}

static _Noreturn void lack_room(const char *name)
{
    fail("cannot hold a part of %s in %s: %s%s", name,
         chosen_directory ? "the work directory" : directory(), strerror(errno),
         chosen_directory ? "" : "; set TMPDIR");
}

int long_buffer_open_file(const char *name)
{
    char *path = format_string("%s/XXXXXX" TEMPORARY_SUFFIX, directory());
    int fd = mkostemps(path, (int)strlen(TEMPORARY_SUFFIX), O_CLOEXEC);
    if (fd < 0)
        lack_room(name);
    unlink(path);
    free(path);
    return fd;
}

static void grow_file(struct long_buffer *buffer, size_t capacity, const char *name)
{
    if (!buffer->is_file)
        buffer->fd = long_buffer_open_file(name);
    /* On a full disk, a page that is first written through a mapping would raise SIGBUS. */
    errno = posix_fallocate(buffer->fd, 0, (off_t)capacity);
    char *bytes = errno ? MAP_FAILED
                        : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, buffer->fd, 0);
    if (bytes == MAP_FAILED)
        lack_room(name);
    if (buffer->is_file) {
        munmap(buffer->bytes, buffer->capacity);
    } else if (buffer->bytes) {
        memcpy(bytes, buffer->bytes, buffer->capacity);
        free(buffer->bytes);
    }
    *buffer = (struct long_buffer){bytes, capacity, true, buffer->fd};
}

char *long_buffer_reserve(struct long_buffer *buffer, size_t length, const char *name)
{
    size_t needed = length + MAPPED_PADDING_BYTES;
    if (needed <= buffer->capacity)
        return buffer->bytes;
    if (needed > LONG_BUFFER_MEMORY_BYTES)
        grow_file(buffer, needed + needed / 4, name);
    else
        buffer->bytes = reallocate(buffer->bytes, buffer->capacity = needed, 1);
    return buffer->bytes;
}

void long_buffer_free(struct long_buffer *buffer)
{
    if (buffer->is_file) {
        munmap(buffer->bytes, buffer->capacity);
        close(buffer->fd);
    } else {
        free(buffer->bytes);
    }
    *buffer = (struct long_buffer){0};
}
