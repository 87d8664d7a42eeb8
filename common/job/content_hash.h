/* The identity of a file's content: the sum of its blocks' XXH3 hashes, each seeded with the
 * block's offset. Being a sum, it is the same however many threads share the work. */
#ifndef COMMON_JOB_CONTENT_HASH_H
#define COMMON_JOB_CONTENT_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CONTENT_BLOCK_BYTES = 128 << 10 /* part of the format; stays in cache between read and hash */
};

struct content {
    uint64_t size_bytes, hash;
};

/* Returns false, with errno set, unless the path is a regular file that reads to its end. */
bool content_of_file(const char *path, unsigned threads, struct content *content);
bool content_matches(const char *path, unsigned threads, struct content expected);
/* The share of a file's hash of these bytes, whose `offset` in it is a block's. */
uint64_t content_hash_bytes(const char *bytes, size_t length, uint64_t offset);
/* The same for the file's bytes from `start` to `end`. Fails as above. */
bool content_hash_blocks(int fd, uint64_t start, uint64_t end, uint64_t *hash);
/* Has `heartbeat` called between blocks, so that a long read does not look like a stall. */
void content_hash_set_heartbeat(void (*heartbeat)(void));

static inline bool content_equal(struct content a, struct content b)
{
    return a.size_bytes == b.size_bytes && a.hash == b.hash;
}

#endif
