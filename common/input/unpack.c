#include "common/input/unpack.h"

#include "common/memory.h"
#include "common/output_file.h"
#include "common/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 256 << 10,
};

struct converter {
    iconv_t state;
    const char *encoding, *name;
    char *buffer;
    uint64_t line;
};

static size_t count_line_ends(const char *bytes, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += bytes[i] == '\n';
    return count;
}

/* Returns how many bytes at the end are the start of a character, having moved them to the front.
 * With NULL for `bytes`, it writes out what iconv still holds. */
static size_t convert(struct converter *converter, char *bytes, size_t length,
                      struct output_file *output)
{
    char *from = bytes;
    int cause;
    do {
        char *to = converter->buffer;
        size_t room = BUFFER_BYTES;
        cause = iconv(converter->state, &from, &length, &to, &room) == (size_t)-1 ? errno : 0;
        converter->line += count_line_ends(converter->buffer, BUFFER_BYTES - room);
        output_file_write(output, converter->buffer, BUFFER_BYTES - room);
    } while (cause == E2BIG);
    if (cause == EILSEQ)
        fail("%s, line %" PRIu64 ": this is not %s text; check --encoding", converter->name,
             converter->line, converter->encoding);
    if (bytes)
        memmove(bytes, from, length);
    return length;
}

/* Returns false if the text ends inside a character. */
static bool copy_text(int from, int packed_fd, const struct slice *input, const char *encoding,
                      struct output_file *output)
{
    char *buffer = allocate(2, BUFFER_BYTES);
    struct converter converter = {encoding ? iconv_open("UTF-8", encoding) : NULL, encoding,
                                  input->name, buffer + BUFFER_BYTES, 1};
    if ((intptr_t)converter.state == -1)
        fail_usage("iconv knows no encoding '%s'", encoding);
    size_t held = 0;
    for (ssize_t count; (count = read(from, buffer + held, BUFFER_BYTES - held)) != 0;) {
        if (count < 0)
            fail_errno("cannot read %s", input->name);
        if (encoding)
            held = convert(&converter, buffer, held + (size_t)count, output);
        else
            output_file_write(output, buffer, (size_t)count);
        /* The decompressor shares this descriptor, and so its position. */
        progress_report((uint64_t)lseek(packed_fd, 0, SEEK_CUR), input->length);
    }
    if (encoding) {
        convert(&converter, NULL, 0, output);
        iconv_close(converter.state);
    }
    free(buffer);
    return held == 0;
}

static bool copy_unpacked(int fd, enum compression compression, const struct slice *input,
                          const struct unpack_settings *settings, struct output_file *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail_errno("cannot unpack %s", input->name);
    (void)fcntl(ends[0], F_SETPIPE_SZ, 4 * BUFFER_BYTES);
    struct decompressor child = decompressor_start(compression, settings->limits, fd, ends[1]);
    close(ends[1]);
    bool whole = copy_text(ends[0], fd, input, settings->encoding, output);
    close(ends[0]);
    /* Any complaint counts: bzip2 only warns of a last stream that is cut in its header. */
    if (decompressor_wait(&child, input->name) != 0 || *child.complaint)
        fail("cannot unpack %s (%s); the file is cut short or corrupt, so get it again",
             input->name, child.complaint);
    return whole;
}

void unpack_file(const struct slice *input, const char *output_path,
                 const struct unpack_settings *settings)
{
    char head[ARCHIVE_HEAD_BYTES];
    int fd = open(input->path, O_RDONLY | O_CLOEXEC);
    ssize_t head_length = fd < 0 ? -1 : pread(fd, head, sizeof head, 0);
    if (head_length < 0)
        fail_errno("cannot read %s", input->name);
    enum compression compression = compression_of((struct text){head, (size_t)head_length});
    struct output_file *output = output_file_create(output_path);
    bool whole = compression == COMPRESSION_PLAIN
                     ? copy_text(fd, fd, input, settings->encoding, output)
                     : copy_unpacked(fd, compression, input, settings, output);
    if (!whole)
        fail("%s ends inside a character: it is cut short, or not %s text; check --encoding",
             input->name, settings->encoding);
    close(fd);
    head_length = pread(output->fd, head, sizeof head, 0);
    compression_refuse_archive((struct text){head, head_length > 0 ? (size_t)head_length : 0},
                               input->name);
    output_file_commit(output);
}
