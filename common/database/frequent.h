/* The frequent followers of a context that has many: those whose count is above a floor, chosen so
 * that they are a small share of all. Any other follower's probability has a bound that follows
 * from the floor, so a query rarely needs to read the rest.
 *
 * They are stored as a blob, in word order: for each, the word's id less the previous one's, then
 * its count, both as varints. */
#ifndef COMMON_DATABASE_FREQUENT_H
#define COMMON_DATABASE_FREQUENT_H

#include "common/grams/gram.h"

enum {
    /* A context with more followers than this has a row in `contexts`. */
    FEW_FOLLOWERS = 32
};

struct counted_word {
    uint64_t count;
    word_id word;
};

/* Takes all of a context's counts, to choose the floor from. */
struct count_widths {
    uint32_t followers[64]; /* by the bits of their count */
};

struct frequent_writer {
    uint64_t floor;
    word_id previous;
    uint8_t *bytes; /* kept from one context to the next; release with free() */
    size_t length, capacity;
};

static inline void count_widths_add(struct count_widths *widths, uint64_t count)
{
    widths->followers[bit_width(count)]++;
}

void frequent_start(struct frequent_writer *writer, const struct count_widths *widths);
void frequent_append(struct frequent_writer *writer, word_id word, uint64_t count);

/* Takes every follower, in word order. */
static inline void frequent_offer(struct frequent_writer *writer, word_id word, uint64_t count)
{
    if (count > writer->floor)
        frequent_append(writer, word, count);
}

size_t frequent_length(struct text blob);
/* Stores frequent_length() words. Returns false if the blob is not a list of ids up to `last`. */
bool frequent_read(struct text blob, word_id last, struct counted_word *words);

#endif
