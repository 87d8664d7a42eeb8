#include "common/mapped_file.h"

#include "common/fail.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void report_lost_page(int signal_number)
{
    static const char message[] =
        "spillgram: a file shrank or its disk failed while it was read; run the command again\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(STATUS_FAILED);
}

static int open_regular(const char *path, uint64_t *size_bytes)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0)
        fail_errno("cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        fail("cannot read %s: it is not a regular file", path);
    *size_bytes = (uint64_t)status.st_size;
    return fd;
}

/* The file is laid over a slightly longer anonymous mapping, which supplies the padding. */
static struct mapped_file map_and_close(int fd, const char *path, uint64_t offset, uint64_t length)
{
    size_t lead = offset % (size_t)sysconf(_SC_PAGESIZE);
    struct mapped_file file = {.length = length,
                               .mapping_bytes = lead + length + MAPPED_PADDING_BYTES};
    file.mapping = mmap(NULL, file.mapping_bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (file.mapping == MAP_FAILED ||
        (length && mmap(file.mapping, lead + length, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd,
                        (off_t)(offset - lead)) == MAP_FAILED))
        fail_errno("cannot map %s", path);
    close(fd);
    signal(SIGBUS, report_lost_page);
    file.bytes = (const char *)file.mapping + lead;
    return file;
}

struct mapped_file mapped_file_open(const char *path)
{
    uint64_t size_bytes;
    int fd = open_regular(path, &size_bytes);
    return map_and_close(fd, path, 0, size_bytes);
}

struct mapped_file mapped_file_open_range(const char *path, uint64_t offset, uint64_t length)
{
    uint64_t size_bytes;
    int fd = open_regular(path, &size_bytes);
    if (offset > size_bytes || length > size_bytes - offset)
        fail("%s has shrunk since this run began; run the command again", path);
    return map_and_close(fd, path, offset, length);
}

void mapped_file_release_before(const struct mapped_file *file, size_t offset)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(file->mapping, offset / page_bytes * page_bytes, MADV_DONTNEED);
}

void mapped_file_close(struct mapped_file *file)
{
    if (file->mapping)
        (void)munmap(file->mapping, file->mapping_bytes);
    *file = (struct mapped_file){0};
}
