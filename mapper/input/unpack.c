#include "mapper/input/unpack.h"

#include "common/child.h"
#include "common/memory.h"
#include "common/output_file.h"
#include "common/progress.h"
#include "mapper/input/packing.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 256 << 10,
    OWN_MEMORY_BYTES = 4 << 20,
    ZSTD_MAX_WINDOW_MEGABYTES = 2048,
    COMPLAINT_BYTES = 400,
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

static pid_t start_decompressor(enum packing packing, const struct unpack_settings *settings,
                                const int descriptors[3])
{
    /* Options in these could change what the programs write. */
    static const char *const variables[] = {"GZIP", "BZIP", "BZIP2", "XZ_OPT", "XZ_DEFAULTS"};
    for (size_t i = 0; i < LENGTH_OF(variables); i++)
        unsetenv(variables[i]);
    uint64_t megabytes =
        (max_u64(settings->memory_bytes, 2 * OWN_MEMORY_BYTES) - OWN_MEMORY_BYTES) >> 20;
    char limit[64], threads[64];
    const char *argv[] = {packing_name(packing), "-dc", NULL, NULL, NULL};
    if (packing == PACKING_XZ) {
        snprintf(limit, sizeof limit, "--memlimit-decompress=%" PRIu64 "MiB", megabytes);
        snprintf(threads, sizeof threads, "--threads=%" PRIu64, settings->threads);
        argv[2] = limit;
        argv[3] = threads;
    } else if (packing == PACKING_ZSTD) {
        snprintf(limit, sizeof limit, "--memory=%" PRIu64 "MiB",
                 min_u64(megabytes, ZSTD_MAX_WINDOW_MEGABYTES));
        argv[2] = limit;
    }
    return child_start(argv, descriptors[0], descriptors[1], descriptors[2]);
}

/* Any complaint fails the run: bzip2 only warns of a last stream that is cut in its header. */
static void check_decompressor(pid_t child, int complaints, const char *name)
{
    int status = child_wait(child);
    char complaint[COMPLAINT_BYTES] = "";
    (void)!pread(complaints, complaint, sizeof complaint - 1, 0);
    close(complaints);
    if (status == 0 && !*complaint)
        return;
    if (status > 128)
        fail("cannot unpack %s: its decompressor was ended by signal %d", name, status - 128);
    const char *line = complaint + strspn(complaint, "\n");
    const char *remedy = strcasestr(complaint, "memory") ? "raise --memory"
                         : strstr(complaint, "cannot run")
                             ? "run make deps"
                             : "the file is cut short or corrupt, so get it again";
    fail("cannot unpack %s (%.*s); %s", name, (int)strcspn(line, "\n"), line, remedy);
}

static bool copy_unpacked(int fd, enum packing packing, const struct slice *input,
                          const struct unpack_settings *settings, struct output_file *output)
{
    int ends[2], complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (complaints < 0 || pipe2(ends, O_CLOEXEC) != 0)
        fail_errno("cannot unpack %s", input->name);
    (void)fcntl(ends[0], F_SETPIPE_SZ, 4 * BUFFER_BYTES);
    pid_t child = start_decompressor(packing, settings, (const int[]){fd, ends[1], complaints});
    close(ends[1]);
    bool whole = copy_text(ends[0], fd, input, settings->encoding, output);
    close(ends[0]);
    check_decompressor(child, complaints, input->name);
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
    enum packing packing = packing_of((struct text){head, (size_t)head_length});
    struct output_file *output = output_file_create(output_path);
    bool whole = packing == PACKING_PLAIN ? copy_text(fd, fd, input, settings->encoding, output)
                                          : copy_unpacked(fd, packing, input, settings, output);
    if (!whole)
        fail("%s ends inside a character: it is cut short, or not %s text; check --encoding",
             input->name, settings->encoding);
    close(fd);
    head_length = pread(output->fd, head, sizeof head, 0);
    packing_refuse_archive((struct text){head, head_length > 0 ? (size_t)head_length : 0},
                           input->name);
    output_file_commit(output);
}
