/* The numbers that the pack's reader and writer agree on. docs/pack-format.md explains them. */
#ifndef LIB_MODEL_FORMAT_H
#define LIB_MODEL_FORMAT_H

#include "lib/base/bytes.h"
#include "lib/include/spillgram.h"

#define PACK_MAGIC "\x89SGM\r\n\x1a\n"
#define LOG10_OF_ZERO (-99.0f)

enum pack_layout {
    PACK_SMALL,
    PACK_FAST,
};

enum {
    PACK_VERSION = 1,
    PACK_MAGIC_BYTES = 8,
    PACK_CHECKSUM_BYTES = 8,
    PACK_LEAST_BITS = 2,
    PACK_MOST_BITS = 16,
    PACK_EXACT_BITS = 32, /* `small` only: values are floats, not codes in a table */
    PACK_SHOWS_SPELLINGS = 1,
};

/* A pack is this header, a pack_order for each order, the u64 end of each section, the sections,
 * and a checksum. */
struct pack_header {
    char magic[PACK_MAGIC_BYTES];
    uint32_t version;
    uint8_t layout, order;
    uint16_t flags;
};

struct pack_order {
    uint32_t count;
    uint8_t probability_bits, backoff_bits;
    uint8_t group_shift, offset_bytes;
};

enum pack_section {
    SECTION_TEXT_SETTINGS,
    SECTION_WORD_CODES,
    SECTION_WORD_STARTS,
    SECTION_WORDS,
    SECTION_WORD_TABLE,
    SECTION_BARRED_IDS,
    SECTION_BARRED_HASHES,
    SHARED_SECTIONS,
};

enum pack_order_section {
    SECTION_PROBABILITY_SCALE,
    SECTION_BACKOFF_SCALE,
    SECTION_VALUES,
    SECTION_MAXIMA,
    SECTION_DIRECTORY,
    SECTION_GROUPS,
    SECTIONS_OF_AN_ORDER,
};

enum {
    PACK_MOST_SECTIONS = SHARED_SECTIONS + SPILLGRAM_MAX_ORDER * SECTIONS_OF_AN_ORDER
};

static inline unsigned pack_section_count(unsigned order)
{
    return SHARED_SECTIONS + order * SECTIONS_OF_AN_ORDER;
}

static inline unsigned pack_header_bytes(unsigned order)
{
    return (unsigned)(sizeof(struct pack_header) + order * sizeof(struct pack_order) +
                      pack_section_count(order) * sizeof(uint64_t));
}

/* Under `fast` it is that of a cache line, so that no bucket straddles two. */
static inline uint64_t pack_section_start(enum pack_layout layout, uint64_t previous_end)
{
    return layout == PACK_FAST ? (previous_end + 63) & ~UINT64_C(63) : previous_end;
}

/* Under PACK_EXACT_BITS a code is a float's bits, changed so that codes rise as the floats do. */
static inline uint32_t exact_code_of(float value)
{
    uint32_t bits = load_u32(&value);
    return bits >> 31 ? ~bits : bits | UINT32_C(1) << 31;
}

static inline float load_float(const void *from)
{
    float value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline float exact_value_of(uint32_t code)
{
    uint32_t bits = code >> 31 ? code << 1 >> 1 : ~code;
    return load_float(&bits);
}

#endif
