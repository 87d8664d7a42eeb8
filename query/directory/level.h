/* One level of a back-off: a context with either its raw or its adjusted counts. The empty context
 * is the unigram level, which normalized.sqlite holds. A context with few followers is read whole;
 * of one with many, only the summary is, and single counts are looked up as needed. */
#ifndef QUERY_DIRECTORY_LEVEL_H
#define QUERY_DIRECTORY_LEVEL_H

#include "common/database/follower_row.h"
#include "common/database/frequent.h"
#include "query/directory/words.h"

struct level {
    struct context context;
    enum count_kind kind;
    const struct discounts *discounts;
    struct context_weights weights;
    uint64_t total; /* 0 for a context that was never seen */
    uint64_t support, follower_count;
    bool lists_all;
    uint64_t floor; /* no follower outside the list has a higher count */
    size_t listed_count;
    struct counted_word listed[]; /* in word order */
};

/* Reads a level's followers from the database, in word order. */
struct follower_scan {
    const struct directory *directory;
    const struct database *database;
    sqlite3_stmt *statement;
    enum count_kind kind;
    struct word_range range;
    struct follower_row row;
    size_t place; /* in the row */
};

/* Valid until the model's cache is trimmed. */
const struct level *level_get(struct directory *directory, struct context context,
                              enum count_kind kind);
struct cache_key level_key(enum cached what, struct context context, enum count_kind kind);
/* The place in `listed` of the first word that is not below `word`. */
size_t level_place_of(const struct level *level, word_id word);
/* Stores the word's count and returns true if the level knows it without a look-up. */
bool level_knows_count(const struct level *level, word_id word, uint64_t *count);
uint64_t level_count(struct directory *directory, const struct level *level, word_id word);
/* The same for a series of words in ascending order. `ahead` starts as zero and keeps the last
 * follower that was read, which answers for all the words up to it. */
uint64_t level_count_in_order(struct directory *directory, const struct level *level, word_id word,
                              struct counted_word *ahead);

struct follower_scan level_scan(struct directory *directory, const struct level *level,
                                struct word_range range);
/* A scan must be read to its end before the next one of the same order starts. */
bool level_scan_next(struct follower_scan *scan, struct counted_word *follower);

static inline double level_probability(const struct level *level, uint64_t count, double lower)
{
    return smoothed_probability(count, level->weights, level->discounts, lower);
}

#endif
