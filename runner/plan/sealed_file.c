#include "runner/plan/sealed_file.h"

#include "common/checksum.h"
#include "common/files.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *seal_of(const char *format, struct text payload)
{
    return format_string("spillgram-%s %016" PRIx64 "\n", format,
                         checksum_bytes(payload.bytes, payload.length, 0));
}

void sealed_file_write(const char *path, const char *format, struct text payload)
{
    char *bytes = seal_of(format, payload);
    size_t seal_length = strlen(bytes);
    bytes = reallocate(bytes, seal_length + payload.length, 1);
    if (payload.length)
        memcpy(bytes + seal_length, payload.bytes, payload.length);
    struct output_file *file = output_file_create(path);
    output_file_write(file, bytes, seal_length + payload.length);
    output_file_commit(file);
    free(bytes);
}

char *sealed_file_read(const char *path, const char *format, size_t *length)
{
    size_t file_length;
    char *bytes = read_whole_file(path, &file_length);
    const char *line_end = bytes ? memchr(bytes, '\n', file_length) : NULL;
    if (line_end) {
        struct text line = {bytes, (size_t)(line_end + 1 - bytes)};
        *length = file_length - line.length;
        char *seal = seal_of(format, (struct text){line_end + 1, *length});
        bool whole = text_equal(line, text_of(seal));
        free(seal);
        if (whole)
            return memmove(bytes, line_end + 1, *length + 1);
    }
    free(bytes);
    return NULL;
}

bool replace_file_unsynced(const char *path, struct text content)
{
    char *temporary = format_string("%s" TEMPORARY_SUFFIX, path);
    int fd = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool written = fd >= 0 && write_fully(fd, content.bytes, content.length);
    written = fd >= 0 && close(fd) == 0 && written && rename(temporary, path) == 0;
    int cause = errno;
    if (!written)
        unlink(temporary);
    free(temporary);
    errno = cause;
    return written;
}
