#include "common/job/content_hash.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "lib/base/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STRIDE_BYTES = 8 << 20, /* what a thread claims at a time */
    MAX_THREADS = 16,
};

struct hashing {
    int fd;
    uint64_t size_bytes;
    _Atomic uint64_t next_offset, sum;
    _Atomic int error;
};

/* Unset in the helper threads. */
static _Thread_local void (*heartbeat_function)(void);

void content_hash_set_heartbeat(void (*heartbeat)(void))
{
    heartbeat_function = heartbeat;
}

static int read_block(int fd, char *block, size_t length, uint64_t offset)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = pread(fd, block + done, length - done, (off_t)(offset + done));
        if (count <= 0)
            return count ? errno : ENODATA;
        done += (size_t)count;
    }
    return 0;
}

static void hash_stride(struct hashing *hashing, uint64_t start, char *block)
{
    uint64_t end = min_u64(start + STRIDE_BYTES, hashing->size_bytes);
    for (uint64_t offset = start; offset < end && !hashing->error; offset += CONTENT_BLOCK_BYTES) {
        size_t length = min_u64(CONTENT_BLOCK_BYTES, end - offset);
        int error = read_block(hashing->fd, block, length, offset);
        if (error)
            hashing->error = error;
        else
            hashing->sum += content_hash_bytes(block, length, offset);
    }
}

static void *hash_strides(void *argument)
{
    struct hashing *hashing = argument;
    char *block = reallocate(NULL, CONTENT_BLOCK_BYTES, 1);
    uint64_t start;
    while ((start = atomic_fetch_add(&hashing->next_offset, STRIDE_BYTES)) < hashing->size_bytes) {
        hash_stride(hashing, start, block);
        if (heartbeat_function)
            heartbeat_function();
    }
    free(block);
    return NULL;
}

static void hash_on_threads(struct hashing *hashing, unsigned threads)
{
    pthread_t helpers[MAX_THREADS];
    size_t wanted = min_u64(min_u64(threads, MAX_THREADS), hashing->size_bytes / STRIDE_BYTES);
    size_t started = 0;
    while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, hash_strides, hashing))
        started++;
    hash_strides(hashing);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

uint64_t content_hash_bytes(const char *bytes, size_t length, uint64_t offset)
{
    uint64_t sum = 0;
    for (size_t at = 0; at < length; at += CONTENT_BLOCK_BYTES)
        sum += checksum_bytes(bytes + at, min_u64(CONTENT_BLOCK_BYTES, length - at), offset + at);
    return sum;
}

bool content_hash_blocks(int fd, uint64_t start, uint64_t end, uint64_t *hash)
{
    struct hashing hashing = {.fd = fd, .size_bytes = end, .next_offset = start};
    hash_strides(&hashing);
    *hash = hashing.sum;
    errno = hashing.error;
    return !hashing.error;
}

bool content_of_file(const char *path, unsigned threads, struct content *content)
{
    struct stat status;
    struct hashing hashing = {.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (hashing.fd < 0)
        return false;
    if (fstat(hashing.fd, &status) == 0 && S_ISREG(status.st_mode)) {
        hashing.size_bytes = (uint64_t)status.st_size;
        hash_on_threads(&hashing, threads);
    } else {
        hashing.error = EINVAL;
    }
    close(hashing.fd);
    *content = (struct content){hashing.size_bytes, hashing.sum};
    errno = hashing.error;
    return !hashing.error;
}

bool content_matches(const char *path, unsigned threads, struct content expected)
{
    struct stat status;
    struct content found;
    return stat(path, &status) == 0 && (uint64_t)status.st_size == expected.size_bytes &&
           content_of_file(path, threads, &found) && content_equal(found, expected);
}
