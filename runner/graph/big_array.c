#include "runner/graph/big_array.h"

#include "common/files.h"
#include "common/job/layout.h"
#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_BYTES_IN_MEMORY = 2 << 20
};

static void grow_file(struct big_array *array, size_t capacity)
{
    char path[] = RUN_DIRECTORY "/array.XXXXXX";
    bool moves = array->fd == 0;
    if (moves && ((array->fd = mkostemp(path, O_CLOEXEC)) < 0 || unlink(path) != 0 ||
                  !write_fully(array->fd, array->bytes, array->capacity)))
        fail_errno("cannot write in %s", RUN_DIRECTORY);
    if (moves)
        free(array->bytes);
    else
        munmap(array->bytes, array->capacity);
    /* A write to a mapped hole on a full disk would be a signal, not an error. */
    if ((errno = posix_fallocate(array->fd, 0, (off_t)capacity)) != 0 ||
        (array->bytes = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, array->fd, 0)) ==
            MAP_FAILED)
        fail_errno("cannot write in %s", RUN_DIRECTORY);
}

void *big_array_reserve(struct big_array *array, size_t needed_bytes)
{
    if (needed_bytes <= array->capacity)
        return array->bytes;
    size_t capacity = max_u64(needed_bytes, array->capacity * 3 / 2);
    if (capacity > MOST_BYTES_IN_MEMORY) {
        grow_file(array, capacity);
    } else {
        array->bytes = reallocate(array->bytes, capacity, 1);
        memset(array->bytes + array->capacity, 0, capacity - array->capacity);
    }
    array->capacity = capacity;
    return array->bytes;
}

void big_array_free(struct big_array *array)
{
    if (array->fd) {
        munmap(array->bytes, array->capacity);
        close(array->fd);
    } else {
        free(array->bytes);
    }
}
