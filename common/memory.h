/* Allocation that succeeds or ends the program with a message. */
#ifndef COMMON_MEMORY_H
#define COMMON_MEMORY_H

#include "common/fail.h"

#include <stddef.h>

/* Zeroed; release with free(). */
void *allocate(size_t count, size_t item_bytes) __attribute__((returns_nonnull));
void *reallocate(void *items, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
/* Returns the array, moved if that was needed to hold `needed` items, and updates its capacity. */
void *grow_array(void *items, size_t *capacity, size_t needed, size_t item_bytes)
    __attribute__((returns_nonnull));
char *format_string(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* For big tables: zeroed, on huge pages where the kernel has them, and costing memory only where
 * they are touched. */
void *pages_allocate(size_t bytes) __attribute__((returns_nonnull));
void pages_free(void *pages, size_t bytes);

#endif
