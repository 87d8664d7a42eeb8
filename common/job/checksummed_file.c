#include "common/job/checksummed_file.h"

#include "common/checksum.h"
#include "common/files.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static char *header_of(const char *format, struct text payload)
{
    return format_string("spillgram-%s %016" PRIx64 "\n", format,
                         checksum_bytes(payload.bytes, payload.length, 0));
}

void checksummed_file_write(const char *path, const char *format, struct text payload)
{
    char *bytes = header_of(format, payload);
    size_t header_length = strlen(bytes);
    bytes = reallocate(bytes, header_length + payload.length, 1);
    if (payload.length)
        memcpy(bytes + header_length, payload.bytes, payload.length);
    struct output_file *file = output_file_create(path);
    output_file_write(file, bytes, header_length + payload.length);
    output_file_commit(file);
    free(bytes);
}

char *checksummed_file_read(const char *path, const char *format, size_t *length)
{
    size_t file_length;
    char *bytes = read_whole_file(path, &file_length);
    const char *line_end = bytes ? memchr(bytes, '\n', file_length) : NULL;
    if (line_end) {
        struct text line = {bytes, (size_t)(line_end + 1 - bytes)};
        *length = file_length - line.length;
        char *header = header_of(format, (struct text){line_end + 1, *length});
        bool whole = text_equal(line, text_of(header));
        free(header);
        if (whole)
            return memmove(bytes, line_end + 1, *length + 1);
    }
    free(bytes);
    return NULL;
}
