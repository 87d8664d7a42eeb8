/* The table of the fast path. A label is all that a row has before its value: the name, any
 * quotes or spaces around it, and the separator. Only labels that the general parser has
 * accepted get in, so a row whose label is found here needs no other check of its name.
 *
 * A quick hash of a label's last bytes gives its home: a bucket, and a distance from that
 * bucket's base in the one array of labels. When a newcomer's place is taken, its whole bucket
 * moves to a base where all members fit (row displacement; Tarjan and Yao, "Storing a sparse
 * table"). So the array stays dense and one probe finds a label, whatever the names are.
 *
 * A stray is a label whose home another has too, such as one of the same length and ending. It
 * lies anywhere, and is found through an index by a hash of all its bytes. */
#ifndef JOBS_STATS_LABEL_CACHE_H
#define JOBS_STATS_LABEL_CACHE_H

#include "jobs/stats/row.h"
#include "jobs/stats/tally_table.h"

#include <stdalign.h>

enum {
    LABEL_CACHE_LEAST_BYTES = 256 << 10,
    LABEL_HEAD_BYTES = 32,
    TENTHS_BIAS = 10000, /* makes every value of the fast path positive, and its negation too */
    COUNT_SHIFT = 40,
};

/* A tally of tenths that one vector addition and one maximum update. All zeros is the empty one. */
struct quick_tally {
    uint64_t count_and_sum; /* count << COUNT_SHIFT | the sum of TENTHS_BIAS + value */
    uint32_t above;         /* TENTHS_BIAS + max */
    uint32_t below;         /* TENTHS_BIAS - min */
};

/* One cache line. */
struct label {
    /* The label and then zeros, if it fits and has only the one separator; else all zeros. So a
     * row that agrees with the head up to a separator has exactly this label. */
    alignas(64) char head[LABEL_HEAD_BYTES];
    struct quick_tally tally;
    const char *bytes; /* NULL in a vacant place */
    uint32_t length;
    uint16_t next_member; /* of its bucket: that one's distance in places, plus 1; 0 at the end */
};

struct home {
    uint16_t distance_bytes, bucket;
};

#define HOME_MASK (~(uint32_t)(sizeof(struct label) - 1))

struct label_cache {
    /* Home 0 always leads to an empty label. It soaks up the values of rows that must not count
     * yet. */
    struct label *labels;
    size_t count, capacity;
    struct label **bases;    /* of each bucket */
    uint16_t *first_members; /* of each bucket, as in `next_member` */
    unsigned bucket_bits, most_bucket_bits;
    uint32_t *strays; /* places in `labels`, plus 1; 0 where vacant */
    size_t stray_count, stray_capacity;
    uint64_t random;
    char *texts;
    size_t text_bytes;
    uint64_t unsettled_rows; /* no quick tally counts more than these */
    char separator;
    struct tally_table *names; /* borrowed */
};

struct label_cache label_cache_create(struct tally_table *names, size_t budget_bytes);
/* Both add what the cache holds to the tally table. */
void label_cache_reset(struct label_cache *cache, char separator);
void label_cache_finish(struct label_cache *cache);
/* Call after each batch. Empties the quick tallies before they overflow, and adds buckets when they
 * are crowded, which moves every home. */
void label_cache_maintain(struct label_cache *cache, size_t batch_rows);

/* Adds the value and returns true, unless the label is not one of a good row or the cache is
 * full. Then the row is for the general parser. */
bool label_cache_add(struct label_cache *cache, struct text text, struct home home, int32_t tenths);

/* A home has the bytes of a 32-bit hash, shifted right by this and masked with HOME_MASK. */
static inline unsigned label_cache_hash_shift(const struct label_cache *cache)
{
    return 16 - cache->bucket_bits;
}

static inline struct label *label_at(struct label *const *bases, struct home home)
{
    return (struct label *)((char *)bases[home.bucket] + home.distance_bytes);
}

#endif
