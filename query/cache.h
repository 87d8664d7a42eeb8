/* What queries have read or worked out, kept for the next ones. Values stay in place until
 * cache_trim(), which forgets everything at once if the cache has outgrown its budget. */
#ifndef QUERY_CACHE_H
#define QUERY_CACHE_H

#include <stddef.h>
#include <stdint.h>

struct cache_key {
    uint32_t parts[10];
};

struct cache;

struct cache *cache_create(size_t budget_bytes);
void cache_free(struct cache *cache);
/* Returns NULL where the key has no value. */
void *cache_find(const struct cache *cache, const struct cache_key *key);
/* Returns room for the value of a new key. */
void *cache_add(struct cache *cache, const struct cache_key *key, size_t bytes);
void cache_trim(struct cache *cache);

#endif
