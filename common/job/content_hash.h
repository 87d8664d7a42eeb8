/* The identity of a file's content: the sum of its blocks' XXH3 hashes, each seeded with the
 * block's offset. Being a sum, it is the same however many threads share the work. */
#ifndef RUNNER_PLAN_CONTENT_HASH_H
#define RUNNER_PLAN_CONTENT_HASH_H

#include <stdbool.h>
#include <stdint.h>

struct content {
    uint64_t size_bytes, hash;
};

/* Returns false, with errno set, unless the path is a regular file that reads to its end. */
bool content_of_file(const char *path, unsigned threads, struct content *content);
bool content_matches(const char *path, unsigned threads, struct content expected);
/* Has `heartbeat` called between blocks, so that a long read does not look like a stall. */
void content_hash_set_heartbeat(void (*heartbeat)(void));

static inline bool content_equal(struct content a, struct content b)
{
    return a.size_bytes == b.size_bytes && a.hash == b.hash;
}

#endif
