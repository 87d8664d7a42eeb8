#include "lib/model/xxh64.h"

#include "lib/base/bytes.h"

#define PRIME_1 UINT64_C(0x9e3779b185ebca87)
#define PRIME_2 UINT64_C(0xc2b2ae3d27d4eb4f)
#define PRIME_3 UINT64_C(0x165667b19e3779f9)
#define PRIME_4 UINT64_C(0x85ebca77c2b2ae63)
#define PRIME_5 UINT64_C(0x27d4eb2f165667c5)

enum {
    LANES = 4,
    STRIPE_BYTES = 8 * LANES,
    READ_AHEAD_BYTES = 2048, /* the CPU's own prefetching stops at each page's end */
};

static uint64_t rotate(uint64_t value, unsigned by)
{
    return value << by | value >> (64 - by);
}

static uint64_t absorb(uint64_t lane, uint64_t input)
{
    return rotate(lane + input * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(const uint8_t *at, const uint8_t *end)
{
    uint64_t lanes[LANES] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
    for (; at < end; at += STRIPE_BYTES) {
        if (end - at > READ_AHEAD_BYTES)
            __builtin_prefetch(at + READ_AHEAD_BYTES);
        lanes[0] = absorb(lanes[0], load_u64(at));
        lanes[1] = absorb(lanes[1], load_u64(at + 8));
        lanes[2] = absorb(lanes[2], load_u64(at + 16));
        lanes[3] = absorb(lanes[3], load_u64(at + 24));
    }
    uint64_t hash =
        rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
    for (unsigned i = 0; i < LANES; i++)
        hash = (hash ^ absorb(0, lanes[i])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t spillgram_xxh64(const void *bytes, size_t length)
{
    const uint8_t *data = bytes;
    size_t at = length - length % STRIPE_BYTES;
    uint64_t hash = (at ? hash_stripes(data, data + at) : PRIME_5) + length;
    for (; length - at >= 8; at += 8)
        hash = rotate(hash ^ absorb(0, load_u64(data + at)), 27) * PRIME_1 + PRIME_4;
    for (; length - at >= 4; at += 4)
        hash = rotate(hash ^ load_u32(data + at) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < length; at++)
        hash = rotate(hash ^ data[at] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
