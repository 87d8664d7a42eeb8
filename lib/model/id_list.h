/* A context's followers in the `small` layout: rising numbers in the Elias-Fano code.
 *
 * Each number is split into low bits, which are stored as they are, and the rest, its bucket. The
 * buckets are stored in unary: a zero moves on to the next bucket, and a one is a number in it.
 *
 *     3 4 13, with two low bits:    lows 3 0 1    buckets 0 1 3, as the bits 1 01 001
 *
 * A list's length in bits tells how many bits are low. A long list starts with samples, which
 * count the numbers before every 256th bucket. A list of one is that number plus 1, less its
 * highest bit.
 *
 * An id_list is also a cursor, and moves only forward. Copy it to start again. */
#ifndef LIB_MODEL_ID_LIST_H
#define LIB_MODEL_ID_LIST_H

#include "lib/model/bits.h"

enum {
    LIST_SAMPLE_SHIFT = 8,
    LIST_SAMPLE_BUCKETS = 1 << LIST_SAMPLE_SHIFT,
};

struct id_list {
    struct section section;
    uint64_t samples, lows, buckets, end; /* positions in the section */
    uint32_t count, only;                 /* `only` is the number in a list of one */
    unsigned low_bits;
    uint32_t index;  /* the numbers behind the cursor */
    uint64_t bucket; /* the zeros behind it */
};

/* No bucket reaches twice the count. */
ALWAYS_INLINE uint32_t list_sample_count(uint32_t count)
{
    return (count - 1) >> (LIST_SAMPLE_SHIFT - 1);
}

/* The numbers are below `limit`. A list that cannot be what it claims is empty. */
ALWAYS_INLINE struct id_list list_open(struct section section, uint64_t start, uint32_t length,
                                       uint32_t count, uint32_t limit)
{
    struct id_list list = {.section = section, .samples = start, .end = start + length};
    if (count <= 1) {
        unsigned width = length & 31;
        list.only = (uint32_t)(bits_field(section, start, width) | UINT64_C(1) << width) - 1;
        list.count = count;
        return list;
    }
    uint32_t sample_bits = list_sample_count(count) * bit_width(count);
    uint32_t bits_each = (length - sample_bits) / count;
    list.low_bits = (unsigned)(max_u64(bits_each, 2) - 2) & 31;
    list.lows = start + sample_bits;
    list.buckets = list.lows + (uint64_t)count * list.low_bits;
    if (LIKELY(bits_each - 1 < 33 && (uint64_t)count << list.low_bits <= limit))
        list.count = count;
    return list;
}

ALWAYS_INLINE uint64_t list_position(const struct id_list *list)
{
    return list->buckets + list->bucket + list->index;
}

/* No honest search runs through more than the buckets between two samples. */
ALWAYS_INLINE uint64_t list_search_end(const struct id_list *list)
{
    uint64_t reach = (uint64_t)(2 * LIST_SAMPLE_BUCKETS) << list->low_bits;
    return min_u64(list->end, list_position(list) + reach + 1);
}

ALWAYS_INLINE uint32_t list_low(const struct id_list *list)
{
    return (uint32_t)bits_field(list->section, list->lows + (uint64_t)list->index * list->low_bits,
                                list->low_bits);
}

/* Samples count from 1. */
ALWAYS_INLINE uint32_t list_sample(const struct id_list *list, uint64_t sample)
{
    unsigned width = bit_width(list->count);
    return (uint32_t)bits_field(list->section, list->samples + (sample - 1) * width, width);
}

ALWAYS_INLINE void list_jump(struct id_list *list, uint64_t sample)
{
    if (sample > list->bucket >> LIST_SAMPLE_SHIFT) {
        list->index =
            (uint32_t)min_u64(max_u64(list_sample(list, sample), list->index), list->count);
        list->bucket = sample << LIST_SAMPLE_SHIFT;
    }
}

/* Asks for the bits that list_seek() will read in a long list, if its numbers are evenly spread. */
ALWAYS_INLINE void list_prefetch(struct id_list list, uint32_t number)
{
    uint64_t bucket = number >> list.low_bits;
    list_jump(&list, min_u64(bucket >> LIST_SAMPLE_SHIFT, list_sample_count(list.count)));
    list.index += (uint32_t)(bucket - list.bucket) * 2 / 3;
    bits_prefetch(list.section, list_position(&list));
    bits_prefetch(list.section, list.lows + (uint64_t)list.index * list.low_bits);
}

/* Moves `index` to the first number that is at least `number`. Returns whether that is it. */
ALWAYS_INLINE bool list_seek(struct id_list *list, uint32_t number)
{
    if (list->count <= 1) {
        list->index = list->count & (number > list->only);
        return list->count & (number == list->only);
    }
    uint64_t bucket = number >> list->low_bits;
    if (list->buckets + bucket + list->count > list->end) {
        list->index = list->count;
        return false;
    }
    if (bucket < list->bucket)
        return false;
    list_jump(list, bucket >> LIST_SAMPLE_SHIFT);
    uint64_t position = bits_skip(list->section, list_position(list), list_search_end(list), ZEROS,
                                  bucket - list->bucket);
    list->index = (uint32_t)min_u64(position - list->buckets - bucket, list->count);
    list->bucket = bucket;
    uint32_t wanted = (uint32_t)lowest_bits(number, list->low_bits);
    for (uint32_t least = 0; list->index < list->count; list->index++, least++) {
        if (!(bits_from(list->section, list_position(list)) & 1))
            break;
        uint32_t low = list_low(list);
        if (low >= wanted || least >= wanted)
            return low == wanted;
    }
    return false;
}

/* Moves to the number at `index`, and returns it. */
static inline uint32_t list_at(struct id_list *list, uint32_t index)
{
    if (list->count <= 1 || index < list->index)
        return list->only;
    uint64_t sample = list->bucket >> LIST_SAMPLE_SHIFT, last = list_sample_count(list->count);
    if (sample < last && list_sample(list, sample + 1) <= index) {
        for (uint64_t span = last - sample++; span > 1; span -= span / 2)
            sample += list_sample(list, sample + span / 2) <= index ? span / 2 : 0;
        list_jump(list, sample);
    }
    uint64_t after = bits_skip(list->section, list_position(list), list_search_end(list), ONES,
                               index - list->index + 1);
    list->index = index;
    list->bucket = after - 1 - list->buckets - index;
    return (uint32_t)(list->bucket << list->low_bits) | list_low(list);
}

#endif
