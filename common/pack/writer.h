/* Makes a pack of a back-off model's description. docs/pack-format.md describes the result, whose
 * bytes depend on the description and the `shape` alone. */
#ifndef COMMON_PACK_WRITER_H
#define COMMON_PACK_WRITER_H

#include "common/backoff/description.h"
#include "common/buffer.h"
#include "common/string_list.h"
#include "lib/model/format.h"

struct pack_shape {
    enum pack_layout layout;
    unsigned probability_bits, backoff_bits;
    bool shows_spellings; /* suggestions are meant to be shown in their usual spelling */
    /* Words that no history may suggest. Those that the model lacks cost four bytes each. */
    const struct text *barred_words;
    size_t barred_count;
    /* Unless it is 0, the result is a part for pack_join(): the other orders' sections are empty,
     * and those that belong to no order go with order 1. */
    unsigned only_order;
};

/* What outgrows `memory_bytes` goes to files named after `scratch_prefix`. */
struct pack_resources {
    size_t memory_bytes;
    const char *scratch_prefix;
};

/* Publishes the file, and returns its size. */
uint64_t pack_write(const struct description *description, const struct pack_shape *shape,
                    struct pack_resources resources, const char *path);
/* The same file, from a part for each order. */
void pack_join(const struct string_list *parts, struct pack_resources resources, const char *path);
/* The same bytes, for spillgram_open_memory(). The caller frees them. */
struct buffer pack_in_memory(const struct description *description, const struct pack_shape *shape,
                             struct pack_resources resources);
/* Exactly what pack_write() would return. The probabilities change it only where an order has
 * fewer distinct values than its bits can tell apart. */
uint64_t pack_size(const struct description *description, const struct pack_shape *shape,
                   struct pack_resources resources);

#endif
