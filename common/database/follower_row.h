/* How the databases store n-grams: a row holds up to ROW_FOLLOWERS followers of one context, in
 * word order. That takes half the bytes of a row for each n-gram, and the disk is what limits a
 * load.
 *
 *   c1, c2...   the context's words, nearest first
 *   first       0 in a context's first row; else above the previous row's words, and not above
 *               this row's
 *   words       the followers' ids, each with as many digits as the highest id has
 *   counts      each count less 1
 *   repeats     each count less its adjusted count; empty at the model's highest order
 *
 * A blob holds the lowest digit of every number, then the next digit of every number, and so on for
 * as long as one is not 0. A digit is a byte below 128, which plain SQL can read with unicode(). */
#ifndef COMMON_DATABASE_FOLLOWER_ROW_H
#define COMMON_DATABASE_FOLLOWER_ROW_H

#include "common/database/btree.h"
#include "common/database/follower_batch.h"

enum {
    ROW_FOLLOWERS = 64,
    DIGIT_BITS = 7,
    DIGIT_MASK = (1 << DIGIT_BITS) - 1,
    USUAL_WORD_DIGITS = 3, /* enough for two million words */
    MAX_DIGITS = 8,        /* of MAX_COUNT */
};

ALWAYS_INLINE unsigned digits_of(uint64_t number)
{
    return (bit_width(number) + DIGIT_BITS - 1) / DIGIT_BITS;
}

/* The table for the n-grams of one order. For the caller to free(). */
char *follower_table_sql(unsigned order);

/* `to` is the number's place among the `size` lowest digits. */
ALWAYS_INLINE void digits_put(uint8_t *to, size_t size, unsigned digits, uint64_t number)
{
#pragma GCC unroll 3
    for (; digits > 0; digits--, to += size, number >>= DIGIT_BITS)
        *to = number & DIGIT_MASK;
}

ALWAYS_INLINE void follower_row_put(struct btree *tree, const word_id *key, unsigned order,
                                    const struct sql_value blobs[3], bool has_adjusted)
{
    struct sql_value values[MAX_TABLE_ORDER + 3];
#pragma GCC unroll 8
    for (unsigned i = 0; i < order + 3; i++)
        values[i] = i < order ? sql_small_integer(key[i]) : blobs[i - order];
    /* A record may end early, as after ALTER TABLE ADD COLUMN. */
    btree_add_key(tree, values, order + 2 + has_adjusted);
}

/* Most rows hold one follower with a small count, and need no loop or buffer. */
ALWAYS_INLINE void follower_row_add_one(struct btree *tree, const word_id *key, unsigned order,
                                        struct follower_counts follower, unsigned word_digits,
                                        bool has_adjusted)
{
    const uint64_t word = follower.word, count = follower.counts[RAW_COUNTS];
    const uint64_t repeats = count - follower.counts[ADJUSTED_COUNTS];
    const uint64_t three_digits =
        (word & DIGIT_MASK) << 16 | (word >> DIGIT_BITS & DIGIT_MASK) << 8 | word >> 2 * DIGIT_BITS;
    const struct sql_value blobs[] = {
        sql_short_blob(three_digits >> 8 * (USUAL_WORD_DIGITS - word_digits), word_digits),
        sql_short_blob(count - 1, count > 1), sql_short_blob(repeats, repeats > 0)};
    follower_row_put(tree, key, order, blobs, has_adjusted);
}

/* `key` is the context's order - 1 words, then `first`. Inlined, so that a constant order and
 * `has_adjusted` leave no loop over the columns. */
ALWAYS_INLINE void follower_row_add(struct btree *tree, const word_id *key, unsigned order,
                                    const struct follower_counts *followers, size_t size,
                                    unsigned word_digits, bool has_adjusted)
{
    if (size == 1 && word_digits <= USUAL_WORD_DIGITS &&
        followers->counts[RAW_COUNTS] <= DIGIT_MASK) {
        follower_row_add_one(tree, key, order, *followers, word_digits, has_adjusted);
        return;
    }
    uint8_t words[ROW_FOLLOWERS * MAX_DIGITS], counts[sizeof words], repeats[sizeof words];
    uint64_t count_bits = 0, repeat_bits = 0;
    for (size_t i = 0; i < size; i++) {
        const uint64_t count = followers[i].counts[RAW_COUNTS];
        digits_put(words + i, size, USUAL_WORD_DIGITS, followers[i].word);
        counts[i] = (uint8_t)(count - 1);
        count_bits |= count - 1;
        if (has_adjusted)
            repeat_bits |= count - followers[i].counts[ADJUSTED_COUNTS];
    }
    const unsigned count_digits = digits_of(count_bits), repeat_digits = digits_of(repeat_bits);
    for (size_t i = 0; UNLIKELY(word_digits > USUAL_WORD_DIGITS) && i < size; i++)
        digits_put(words + i, size, word_digits, followers[i].word);
    for (size_t i = 0; UNLIKELY(count_digits > 1) && i < size; i++)
        digits_put(counts + i, size, count_digits, followers[i].counts[RAW_COUNTS] - 1);
    for (size_t i = 0; repeat_digits > 0 && i < size; i++)
        digits_put(repeats + i, size, repeat_digits,
                   followers[i].counts[RAW_COUNTS] - followers[i].counts[ADJUSTED_COUNTS]);

    const struct sql_value blobs[] = {sql_blob(words, size * word_digits),
                                      sql_blob(counts, size * count_digits),
                                      sql_blob(repeats, size * repeat_digits)};
    follower_row_put(tree, key, order, blobs, has_adjusted);
}

/* A row as it is read. The blobs are borrowed. */
struct follower_row {
    struct text words, counts, repeats;
    size_t size;
};

/* Sets the row's size. Returns false if the blobs' lengths do not fit together. */
bool follower_row_measure(struct follower_row *row, unsigned word_digits);
uint64_t follower_row_word(const struct follower_row *row, size_t place);
uint64_t follower_row_count(const struct follower_row *row, size_t place, enum count_kind kind);

#endif
