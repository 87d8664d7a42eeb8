/* A big result is written in parts, each by a task of its own. A part holds the keys whose pivot is
 * in one range of word ids, so the parts follow each other in the result. A sorted stream that they
 * will read has one section for each, so that a part reads nothing but its own. */
#ifndef COMMON_GRAMS_PARTS_H
#define COMMON_GRAMS_PARTS_H

#include "common/grams/gram_stream.h"

enum {
    MAX_PARTS = 256
};

struct part_borders {
    size_t count;
    word_id ends[MAX_PARTS]; /* the next part's first word; END_OF_GRAMS for the last */
};

#define ONE_PART ((struct part_borders){1, {END_OF_GRAMS}})

static inline word_id part_first_word(const struct part_borders *borders, size_t part)
{
    return part ? borders->ends[part - 1] : 1;
}

static inline size_t part_of_word(const struct part_borders *borders, word_id word)
{
    size_t low = 0;
    for (size_t count = borders->count; count > 1; count -= count / 2)
        low += word >= borders->ends[low + count / 2 - 1] ? count / 2 : 0;
    return low;
}

/* Ends the sections of the parts that lie before `pivot`, from `part` on, and returns the pivot's
 * part. END_OF_GRAMS ends them all. */
static inline size_t gram_writer_enter_part(struct gram_writer *writer,
                                            const struct part_borders *borders, size_t part,
                                            word_id pivot)
{
    for (; part < borders->count && pivot >= borders->ends[part]; part++)
        gram_writer_end_stream(writer);
    return part;
}

#endif
