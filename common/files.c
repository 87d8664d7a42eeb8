#include "common/files.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "common/output_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool write_fully(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static char *try_reading_to_end(int fd, size_t *length)
{
    char *bytes = NULL;
    size_t used = 0, capacity = 0;
    for (ssize_t count = 1; count > 0; used += (size_t)count) {
        bytes = grow_array(bytes, &capacity, used + 4096, 1);
        count = TEMP_FAILURE_RETRY(read(fd, bytes + used, capacity - used - 1));
        if (count < 0) {
            free(bytes);
            return NULL;
        }
    }
    bytes[used] = '\0';
    if (length)
        *length = used;
    return bytes;
}

char *read_to_end(int fd, size_t *length)
{
    char *bytes = try_reading_to_end(fd, length);
    if (!bytes)
        fail_errno("cannot read from descriptor %d", fd);
    return bytes;
}

char *read_whole_file(const char *path, size_t *length)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *bytes = try_reading_to_end(fd, length);
    close(fd);
    return bytes;
}

int memory_file_create(void)
{
    int fd = memfd_create("spillgram", MFD_CLOEXEC);
    if (fd < 0)
        fail_errno("cannot make a file in memory");
    return fd;
}

char *memory_file_take(int fd, size_t *length)
{
    lseek(fd, 0, SEEK_SET);
    char *bytes = read_to_end(fd, length);
    close(fd);
    return bytes;
}

bool remove_file(const char *path)
{
    if (unlink(path) == 0)
        return true;
    if (errno != ENOENT && errno != ENOTDIR)
        fail_errno("cannot remove %s", path);
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    (void)nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void remove_temporaries_in(const char *directory)
{
    DIR *entries = opendir(directory);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (fnmatch("*" TEMPORARY_SUFFIX "*", entry->d_name, 0) == 0)
            unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
}

void make_parent_directories(const char *path)
{
    char *prefix = format_string("%s", path);
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(prefix, 0777) == 0)
            sync_directory_of(prefix);
        else if (errno != EEXIST)
            fail_errno("cannot make the directory %s", prefix);
        *slash = '/';
    }
    free(prefix);
}

void refresh_directory_of(const char *path)
{
    char *directory = format_string("%.*s.", (int)(basename(path) - path), path);
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        close(fd);
    free(directory);
}

bool is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

bool share_a_directory(const char *a, const char *b)
{
    size_t length = (size_t)(basename(a) - a);
    return length == (size_t)(basename(b) - b) && memcmp(a, b, length) == 0;
}

bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

uint64_t file_stamp(const struct stat *status)
{
    const int64_t fields[] = {(int64_t)status->st_ino, status->st_size,
                              status->st_mtim.tv_sec,  status->st_mtim.tv_nsec,
                              status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
    return checksum_bytes(fields, sizeof fields, 0);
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
