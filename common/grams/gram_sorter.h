/* Sorts grams in bounded memory: each bufferful becomes a sorted run, one section of a block file,
 * for gram_merger.h to read back. This turns context order into text order. */
#ifndef COMMON_GRAMS_GRAM_SORTER_H
#define COMMON_GRAMS_GRAM_SORTER_H

#include "common/grams/gram_merger.h"
#include "common/grams/parts.h"

struct gram_sorter {
    struct gram_writer writer;
    struct gram_shape shape;
    struct part_borders borders; /* of one part, unless the caller sets them before adding */
    size_t budget_bytes;
    struct gram *grams, *spare;
    size_t count;
    uint8_t *payloads;
    size_t payload_bytes;
};

/* Grams that differ only in the last word of their rest must arrive in order, as they do from any
 * stream in context order. That word then needs no pass. */
struct gram_sorter gram_sorter_create(const char *path, const struct block_format *format,
                                      struct gram_shape shape, size_t budget_bytes);
void gram_sorter_make_room(struct gram_sorter *sorter, size_t needed_bytes);
void gram_sorter_commit(struct gram_sorter *sorter);

/* `payload` is NULL unless the shape has payloads; then `gram.count` is its length. Inline, because
 * a gram that is stored by fields and then copied whole stalls the processor. */
ALWAYS_INLINE void gram_sorter_add(struct gram_sorter *sorter, struct gram gram,
                                   const uint8_t *payload)
{
    size_t length = payload ? gram.count : 0;
    size_t needed = 2 * sizeof gram + length;
    size_t used = 2 * sizeof gram * sorter->count + sorter->payload_bytes;
    if (UNLIKELY(used + needed > sorter->budget_bytes))
        gram_sorter_make_room(sorter, needed);
    sorter->grams[sorter->count++] =
        (struct gram){gram.rest, gram.count, gram.pivot, (uint32_t)sorter->payload_bytes};
    if (length)
        memcpy(sorter->payloads + sorter->payload_bytes, payload, length);
    sorter->payload_bytes += length;
}

/* For a program that reads the sorted grams back itself. Discarding also closes the merger. */
struct gram_sorter gram_sorter_create_scratch(const char *prefix, struct gram_shape shape,
                                              size_t budget_bytes);
struct gram_merger *gram_sorter_read_back(struct gram_sorter *sorter);
void gram_sorter_discard(struct gram_sorter *sorter, struct gram_merger *merger);

/* A stable radix sort by the pivot and then the bits [low_bit, high_bit) of the rest. Returns
 * whichever of the two arrays ends up holding the result. */
struct gram *gram_sort(struct gram *grams, struct gram *spare, size_t count, unsigned pivot_bits,
                       unsigned low_bit, unsigned high_bit);

#endif
