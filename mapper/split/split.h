/* Cuts texts into chunks of whole lines. It reads only from each cut to the next line end, so its
 * time is linear even in one endless line. */
#ifndef MAPPER_SPLIT_SPLIT_H
#define MAPPER_SPLIT_SPLIT_H

#include "common/input/chunk_plan.h"

#include <stdbool.h>

enum {
    SPLIT_MAX_PIECES = 500 /* in a chunk, so that its command line stays short enough */
};

struct split_settings {
    uint64_t chunk_bytes, workers;
    uint64_t shards;      /* 0 to choose them from the input */
    uint64_t small_bytes; /* below this, one chunk and one shard do better than several */
    bool cut_at_cr;
};

struct chunk_plan split_texts(const char *const *paths, size_t count,
                              const struct split_settings *settings);

#endif
