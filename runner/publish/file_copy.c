#include "runner/publish/file_copy.h"

#include "common/fail.h"
#include "common/files.h"
#include "common/mapped_file.h"
#include "lib/base/bytes.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    STEP_BYTES = 8 << 20
};

static struct output_file *copy_of(const char *from, const char *to)
{
    struct output_file *file = output_file_create(to);
    struct mapped_file source = mapped_file_open(from);
    for (size_t at = 0; at < source.length; at += STEP_BYTES) {
        output_file_write(file, source.bytes + at, min_u64(STEP_BYTES, source.length - at));
        mapped_file_release_before(&source, at);
    }
    mapped_file_close(&source);
    /* Now, while a full disk still costs nothing that was there before. */
    if (fsync(file->fd) != 0)
        fail_errno("cannot write %s", to);
    output_file_pause(file);
    return file;
}

struct output_file *file_copy_or_link(const char *from, const char *to)
{
    struct output_file *file = output_file_create(to);
    output_file_pause(file);
    remove_file(file->temporary_path);
    if (link(from, file->temporary_path) == 0)
        return file;
    output_file_discard(file);
    return copy_of(from, to);
}
