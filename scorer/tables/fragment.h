/* What a score task leaves for `assemble`: for each order a block file of sorted runs, whose keys
 * are contexts in text order. The payload of each is
 *
 *   u16 priority (see size_cap.h), varint support, and for each follower its u32 word id and its
 *   u16 score in ten-thousandths
 *
 * Where the tables are written in parts, it also leaves the sizes of their stretches
 * (common/job/shared_file.h): by table, and within it by part. */
#ifndef SCORER_TABLES_FRAGMENT_H
#define SCORER_TABLES_FRAGMENT_H

#include "common/block_file.h"
#include "common/grams/gram.h"
#include "lib/model/ranking.h"

enum {
    SCORE_SCALE = 10000,
    FRAGMENT_FOLLOWER_BYTES = 6,
};

/* The supports come first, and then the tables by order. */
static inline size_t table_first_stretch(unsigned order, size_t part_count)
{
    return (order - 1) * part_count;
}

extern const struct block_format fragment_format;

struct table_entry {
    word_id words[MAX_TABLE_ORDER - 1];
    uint64_t support;
    uint16_t priority;
    const uint8_t *followers, *followers_end;
};

struct scored_word {
    word_id word;
    unsigned score;
};

static inline struct gram_shape fragment_shape(unsigned order, unsigned word_bits)
{
    return (struct gram_shape){order - 2, word_bits, true};
}

size_t fragment_max_payload_bytes(size_t followers);
/* Returns the payload's length. */
size_t fragment_encode(uint8_t *payload, uint64_t support, const struct ranking *ranking);
void fragment_set_priority(uint8_t *payload, uint16_t priority);
struct table_entry fragment_decode(const struct gram *key, const uint8_t *payload,
                                   struct gram_shape shape);

/* A probability over the best one, in ten-thousandths, rounded as printf("%.4f") rounds. */
unsigned fragment_round_score(double ratio);

static inline struct scored_word fragment_follower_at(const uint8_t *follower)
{
    uint16_t score;
    memcpy(&score, follower + sizeof(word_id), sizeof score);
    return (struct scored_word){load_u32(follower), score};
}

#endif
