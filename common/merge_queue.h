/* The k-way merge of any sorted sources. The caller reads the first source's record, moves that
 * source on, and settles the queue:
 *
 *   while (queue.count) {
 *       struct source *least = merge_queue_first(&queue);
 *       use(least->record);
 *       merge_queue_settle(&queue, read_record(least), precedes);
 *   }
 *
 * Only n-gram counts have a merger of their own (grams/gram_merger.h), since their keys are
 * integers that it can compare without a branch. */
#ifndef COMMON_MERGE_QUEUE_H
#define COMMON_MERGE_QUEUE_H

#include "common/memory.h"
#include "lib/base/heap.h"

#include <stdlib.h>

/* Is given pointers to two pointers to sources, as qsort's comparison is. */
typedef bool merge_order(const void *first, const void *second);

/* Zeroed, it is empty. */
struct merge_queue {
    void **sources; /* a heap */
    size_t count, capacity;
};

/* The source must be at its first record. */
ALWAYS_INLINE void merge_queue_add(struct merge_queue *queue, void *source, merge_order *precedes)
{
    queue->sources = grow_array(queue->sources, &queue->capacity, queue->count + 1, sizeof source);
    queue->sources[queue->count++] = source;
    heap_raise_last(queue->sources, queue->count, (struct heap_order){sizeof source, precedes});
}

static inline void *merge_queue_first(const struct merge_queue *queue)
{
    return queue->sources[0];
}

ALWAYS_INLINE void merge_queue_settle(struct merge_queue *queue, bool first_has_record,
                                      merge_order *precedes)
{
    if (!first_has_record)
        queue->sources[0] = queue->sources[--queue->count];
    heap_sink(queue->sources, queue->count, 0, (struct heap_order){sizeof(void *), precedes});
}

static inline void merge_queue_free(struct merge_queue *queue)
{
    free(queue->sources);
}

#endif
