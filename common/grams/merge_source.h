/* One run as the merger's tree sees it. Grams are decoded and renumbered in batches, which keeps
 * that work, and its cache misses, out of the tree's chain of dependent steps. */
#ifndef COMMON_GRAMS_MERGE_SOURCE_H
#define COMMON_GRAMS_MERGE_SOURCE_H

#include "common/grams/gram_merger.h"

/* A gram's rest with its leaf's number below it: one comparison orders both. */
typedef gram_key merge_tag;

#define MERGE_EXHAUSTED (~(merge_tag)0)

enum {
    MERGE_LEAF_BITS = 6,
    MERGE_SOURCE_BATCH = 128,
};

_Static_assert(MERGE_FAN_IN == 1 << MERGE_LEAF_BITS, "a leaf's number fills its bits");
_Static_assert(MAX_REST_BITS + MERGE_LEAF_BITS < 128, "a tag holds any rest");

static inline enum key_width merge_tag_width(struct gram_shape shape)
{
    return key_width_for(shape.rest_words * shape.word_bits + MERGE_LEAF_BITS);
}

struct merge_entry {
    merge_tag tag;
    uint64_t count;
};

struct merge_source {
    const struct merge_entry *next, *end;
    word_id pivot;       /* of the next group of grams, as a merged id */
    word_id local_pivot; /* of the group that is being read */
    unsigned leaf;
    struct gram_run run;
    struct gram_shape shape;
    struct gram_reader reader; /* one gram ahead of the batch */
    uint8_t *payload;          /* of `next` */
    size_t payload_capacity;
    struct merge_entry batch[MERGE_SOURCE_BATCH];
};

void merge_source_open(struct merge_source *source, const struct gram_run *run,
                       struct gram_shape shape);
void merge_source_start_pivot(struct merge_source *source, unsigned leaf);
void merge_source_refill(struct merge_source *source);
void merge_source_close(struct merge_source *source);

/* Drops `next` and returns the tag after it, or MERGE_EXHAUSTED after the pivot's last gram. */
static inline merge_tag merge_source_pop(struct merge_source *source)
{
    if (UNLIKELY(++source->next == source->end))
        merge_source_refill(source);
    return source->next->tag;
}

#endif
