#include "tests/fuzz/fuzz.h"

#include "common/memory.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static jmp_buf *catcher;
static int caught_status;

/* The linker's --wrap and the sanitizer look for these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
_Noreturn void __real_exit(int status);

_Noreturn void __wrap_exit(int status)
{
    if (!catcher)
        __real_exit(status);
    caught_status = status;
    longjmp(*catcher, 1);
}

const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int lowest_free_descriptor(void)
{
    int fd = open("/dev/null", O_RDONLY);
    close(fd);
    return fd;
}

int fuzz_catch_exit(void (*function)(void *argument), void *argument)
{
    jmp_buf here;
    volatile int first_fd = lowest_free_descriptor();
    catcher = &here;
    caught_status = 0;
    if (!setjmp(here))
        function(argument);
    else
        for (int fd = lowest_free_descriptor() - 1; fd >= first_fd; fd--)
            close(fd);
    catcher = NULL;
    return caught_status;
}

char *fuzz_padded_copy(const uint8_t *data, size_t size, size_t padding_bytes)
{
    static const char filler[] = "\xa9z1\n;<";
    char *copy = allocate(size + padding_bytes, 1);
    memcpy(copy, data, size);
    memset(copy + size, filler[size % (sizeof filler - 1)], padding_bytes);
    return copy;
}

const char *fuzz_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int fd = -1;
    if (fd < 0) {
        fd = memfd_create("fuzz", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    }
    if (fd < 0 || pwrite(fd, data, size, 0) != (ssize_t)size || ftruncate(fd, (off_t)size) != 0)
        fail_errno("cannot make a file in memory");
    return path;
}
