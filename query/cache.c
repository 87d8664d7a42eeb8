#include "query/cache.h"

#include "common/checksum.h"
#include "common/memory.h"
#include "lib/base/bytes.h"

#include <stdlib.h>

enum {
    BUDGET_BYTES_PER_BUCKET = 256
};

struct entry {
    struct entry *next_in_bucket, *older;
    struct cache_key key;
    uint64_t value[];
};

struct cache {
    struct entry **buckets, *newest;
    size_t bucket_count;
    size_t used_bytes, budget_bytes;
};

struct cache *cache_create(size_t budget_bytes)
{
    struct cache *cache = allocate(1, sizeof *cache);
    cache->budget_bytes = budget_bytes;
    cache->bucket_count = (size_t)1 << bit_width(budget_bytes / BUDGET_BYTES_PER_BUCKET / 2);
    cache->buckets = allocate(cache->bucket_count, sizeof(struct entry *));
    return cache;
}

static void free_entries(struct cache *cache)
{
    while (cache->newest) {
        struct entry *entry = cache->newest;
        cache->newest = entry->older;
        free(entry);
    }
}

void cache_free(struct cache *cache)
{
    free_entries(cache);
    free(cache->buckets);
    free(cache);
}

static struct entry **bucket_of(const struct cache *cache, const struct cache_key *key)
{
    return &cache->buckets[checksum_bytes(key, sizeof *key, 0) & (cache->bucket_count - 1)];
}

void *cache_find(const struct cache *cache, const struct cache_key *key)
{
    for (struct entry *entry = *bucket_of(cache, key); entry; entry = entry->next_in_bucket)
        if (memcmp(&entry->key, key, sizeof *key) == 0)
            return entry->value;
    return NULL;
}

void *cache_add(struct cache *cache, const struct cache_key *key, size_t bytes)
{
    struct entry **bucket = bucket_of(cache, key);
    struct entry *entry = reallocate(NULL, 1, sizeof *entry + bytes);
    *entry = (struct entry){*bucket, cache->newest, *key};
    *bucket = cache->newest = entry;
    cache->used_bytes += sizeof *entry + bytes;
    return entry->value;
}

void cache_trim(struct cache *cache)
{
    if (cache->used_bytes <= cache->budget_bytes)
        return;
    free_entries(cache);
    memset(cache->buckets, 0, cache->bucket_count * sizeof(struct entry *));
    cache->used_bytes = 0;
}
