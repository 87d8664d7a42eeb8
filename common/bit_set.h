/* A set of small numbers, one bit each. */
#ifndef COMMON_BIT_SET_H
#define COMMON_BIT_SET_H

#include "common/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* An empty set for the numbers from 0 to `largest`; release it with free(). */
static inline uint64_t *bit_set_create(size_t largest)
{
    return allocate(largest / 64 + 1, sizeof(uint64_t));
}

static inline bool bit_set_has(const uint64_t *set, size_t number)
{
    return set[number / 64] >> number % 64 & 1;
}

static inline void bit_set_add(uint64_t *set, size_t number)
{
    set[number / 64] |= (uint64_t)1 << number % 64;
}

static inline void bit_set_remove(uint64_t *set, size_t number)
{
    set[number / 64] &= ~((uint64_t)1 << number % 64);
}

#endif
