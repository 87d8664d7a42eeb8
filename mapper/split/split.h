/* Cuts texts into chunks of whole records. Where those are lines, it reads only from each cut to
 * the next line end, so its time is linear even in one endless line. A compressed text stays whole.
 */
#ifndef MAPPER_SPLIT_SPLIT_H
#define MAPPER_SPLIT_SPLIT_H

#include "common/input/chunk_plan.h"
#include "mapper/split/texts.h"

struct split_settings {
    uint64_t chunk_bytes, workers;
    uint64_t shards;      /* 0 to choose them from the input */
    uint64_t small_bytes; /* below this, one chunk and one shard do better than several */
    bool cut_at_cr;
    const struct input_settings *corpus; /* NULL if every text is plain lines */
};

struct chunk_plan split_texts(const struct job_texts *texts, const struct split_settings *settings);

#endif
