/* Packs as mapped files: the library's only use of the system, and plain POSIX. */
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L /* NOLINT: the reserved name is ours to set */
#endif

#include "lib/model/model.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static spillgram_status cannot_read(int cause)
{
    errno = cause;
    return SPILLGRAM_CANNOT_READ;
}

static spillgram_status open_descriptor(int fd, spillgram_model **model)
{
    struct stat file;
    if (fstat(fd, &file) != 0)
        return SPILLGRAM_CANNOT_READ;
    if (!S_ISREG(file.st_mode))
        return cannot_read(S_ISDIR(file.st_mode) ? EISDIR : ESPIPE);
    size_t length = (size_t)file.st_size;
    if (length != (uint64_t)file.st_size)
        return cannot_read(EFBIG);
    if (!length)
        return SPILLGRAM_NOT_A_PACK;
    void *mapping = mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping == MAP_FAILED)
        return SPILLGRAM_CANNOT_READ;
    spillgram_status status = spillgram_open_memory(mapping, length, model);
    if (status) {
        munmap(mapping, length);
        return status;
    }
    (*model)->mapping = mapping;
    (*model)->mapping_bytes = length;
    return SPILLGRAM_OK;
}

spillgram_status spillgram_open(const char *path, spillgram_model **model)
{
    if (model)
        *model = NULL;
    if (!model || !path)
        return SPILLGRAM_BAD_ARGUMENT;
    /* Without O_NONBLOCK, a named pipe would wait for its writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return SPILLGRAM_CANNOT_READ;
    spillgram_status status = open_descriptor(fd, model);
    int cause = errno;
    close(fd);
    errno = cause;
    return status;
}

void spillgram_close(spillgram_model *model)
{
    if (model && model->mapping)
        munmap(model->mapping, model->mapping_bytes);
    free(model);
}
