/* A binary heap over an array of items of any one size. Inlined, so that each use compiles to code
 * for its own type and order. */
#ifndef LIB_BASE_HEAP_H
#define LIB_BASE_HEAP_H

#include "lib/base/bytes.h"

enum {
    HEAP_MAX_ITEM_BYTES = 32
};

struct heap_order {
    size_t item_bytes;
    bool (*is_above)(const void *a, const void *b);
};

ALWAYS_INLINE void heap_swap(char *a, char *b, struct heap_order order)
{
    char held[HEAP_MAX_ITEM_BYTES];
    memcpy(held, a, order.item_bytes);
    memcpy(a, b, order.item_bytes);
    memcpy(b, held, order.item_bytes);
}

/* Moves the item at `index` down to its place. */
ALWAYS_INLINE void heap_sink(void *items, size_t count, size_t index, struct heap_order order)
{
    for (size_t child; (child = 2 * index + 1) < count; index = child) {
        char *parent = (char *)items + index * order.item_bytes;
        char *upper = (char *)items + child * order.item_bytes;
        if (child + 1 < count && order.is_above(upper + order.item_bytes, upper)) {
            upper += order.item_bytes;
            child++;
        }
        if (!order.is_above(upper, parent))
            return;
        heap_swap(parent, upper, order);
    }
}

/* Takes in the item that was just appended. */
ALWAYS_INLINE void heap_raise_last(void *items, size_t count, struct heap_order order)
{
    for (size_t index = count - 1; index > 0; index = (index - 1) / 2) {
        char *child = (char *)items + index * order.item_bytes;
        char *parent = (char *)items + (index - 1) / 2 * order.item_bytes;
        if (!order.is_above(child, parent))
            return;
        heap_swap(parent, child, order);
    }
}

ALWAYS_INLINE void heap_build(void *items, size_t count, struct heap_order order)
{
    for (size_t index = count / 2; index-- > 0;)
        heap_sink(items, count, index, order);
}

/* Moves the top item to the array's last place, and leaves a heap of the others before it. */
ALWAYS_INLINE void heap_pop(void *items, size_t count, struct heap_order order)
{
    if (count > 1)
        heap_swap(items, (char *)items + (count - 1) * order.item_bytes, order);
    heap_sink(items, count - 1, 0, order);
}

#endif
