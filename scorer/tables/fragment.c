#include "scorer/tables/fragment.h"

#include "common/cpu.h"

#include <math.h>

const struct block_format fragment_format = {"FRAG", 1};

inline unsigned fragment_round_score(double ratio)
{
    double scaled = ratio * SCORE_SCALE;
    int whole = (int)scaled;
    double above_half = scaled - whole - 0.5;
    /* The product was rounded. That matters only where it landed on a half, and there fma() gives
     * the exact error. A true half goes to the even neighbour. */
    if (UNLIKELY(above_half == 0)) {
        above_half = fma(ratio, SCORE_SCALE, -scaled);
        if (above_half == 0)
            return (unsigned)(whole + whole % 2);
    }
    return (unsigned)whole + (above_half > 0);
}

size_t fragment_max_payload_bytes(size_t followers)
{
    return sizeof(uint16_t) + VARINT_MAX_BYTES + followers * FRAGMENT_FOLLOWER_BYTES;
}

void fragment_set_priority(uint8_t *payload, uint16_t priority)
{
    memcpy(payload, &priority, sizeof priority);
}

HOT_LOOPS size_t fragment_encode(uint8_t *payload, uint64_t support, const struct ranking *ranking)
{
    fragment_set_priority(payload, 0);
    uint8_t *to = varint_put(payload + sizeof(uint16_t), support);
    double best = ranking->words[0].probability > 0 ? ranking->words[0].probability : 1;
    for (size_t i = 0; i < ranking->count; i++, to += FRAGMENT_FOLLOWER_BYTES) {
        uint16_t score = (uint16_t)fragment_round_score(ranking->words[i].probability / best);
        store_u32(to, ranking->words[i].word);
        memcpy(to + sizeof(word_id), &score, sizeof score);
    }
    return (size_t)(to - payload);
}

struct table_entry fragment_decode(const struct gram *key, const uint8_t *payload,
                                   struct gram_shape shape)
{
    struct table_entry entry = {.followers = payload + sizeof entry.priority,
                                .followers_end = payload + key->count};
    gram_unpack(key, shape.rest_words + 1, shape.word_bits, entry.words);
    memcpy(&entry.priority, payload, sizeof entry.priority);
    entry.support = varint_get(&entry.followers);
    return entry;
}
