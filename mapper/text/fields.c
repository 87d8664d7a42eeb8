#include "mapper/text/fields.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

/* One bit for each of 64 bytes. */
struct block_masks {
    uint64_t blanks, line_ends;
};

/* Writes in groups, with no branch for each bit: the first group is enough for most of prose. */
ALWAYS_INLINE uint16_t *put_positions(uint16_t *to, uint64_t bits, size_t base,
                                      unsigned (*lowest_bit)(uint64_t))
{
    uint16_t *end = to + __builtin_popcountll(bits);
    do {
#pragma GCC unroll 14
        for (size_t i = 0; i < 14; i++, bits &= bits - 1)
            *to++ = (uint16_t)(base + lowest_bit(bits));
    } while (UNLIKELY(bits));
    return end;
}

ALWAYS_INLINE void find_fields(struct text window, struct fields *fields,
                               struct block_masks (*classify)(const char *),
                               unsigned (*lowest_bit)(uint64_t))
{
    uint16_t *starts = fields->starts, *ends = fields->ends;
    uint64_t solid_carry = 0, line_end_carry = 0;
    for (size_t base = 0; base < window.length; base += 64) {
        struct block_masks masks = classify(window.bytes + base);
        size_t left = window.length - base;
        uint64_t inside = left >= 64 ? UINT64_MAX : (UINT64_C(1) << left) - 1;
        uint64_t line_ends = masks.line_ends & inside;
        uint64_t solid = ~(masks.blanks | masks.line_ends) & inside;
        uint64_t after_solid = solid << 1 | solid_carry;
        uint64_t after_line_end = line_ends << 1 | line_end_carry;
        starts = put_positions(starts, (solid & ~after_solid) | line_ends, base, lowest_bit);
        ends = put_positions(ends, (after_solid & ~solid) | after_line_end, base, lowest_bit);
        solid_carry = solid >> 63;
        line_end_carry = line_ends >> 63;
    }
    *ends = (uint16_t)window.length; /* for a field that reaches the end of the last block */
    fields->count = (size_t)(starts - fields->starts);
}

/* One bit for each of the eight bytes that is either of the two. */
static inline uint64_t match_bytes(uint64_t bytes, uint8_t one, uint8_t other)
{
    const uint64_t ones = 0x0101010101010101, low_bits = 0x7f * ones;
    uint64_t first = bytes ^ one * ones, second = bytes ^ other * ones;
    uint64_t neither =
        (((first & low_bits) + low_bits) | first) & (((second & low_bits) + low_bits) | second);
    return (~neither >> 7 & ones) * 0x0102040810204080 >> 56;
}

static inline struct block_masks classify_plain(const char *block)
{
    struct block_masks masks = {0, 0};
    for (unsigned i = 0; i < 64; i += 8) {
        masks.blanks |= match_bytes(load_u64(block + i), ' ', '\t') << i;
        masks.line_ends |= match_bytes(load_u64(block + i), '\n', '\r') << i;
    }
    return masks;
}

static inline unsigned lowest_bit_plain(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits | UINT64_C(1) << 63);
}

static void find_fields_plain(struct text window, struct fields *fields)
{
    find_fields(window, fields, classify_plain, lowest_bit_plain);
}

#if defined(__x86_64__)
TARGET_AVX2 static inline uint64_t match_avx2(const char *at, char one, char other)
{
    __m256i bytes = _mm256_loadu_si256((const __m256i *)at);
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_or_si256(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(one)),
                        _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(other))));
}

TARGET_AVX2 static inline struct block_masks classify_avx2(const char *block)
{
    return (struct block_masks){
        match_avx2(block, ' ', '\t') | match_avx2(block + 32, ' ', '\t') << 32,
        match_avx2(block, '\n', '\r') | match_avx2(block + 32, '\n', '\r') << 32,
    };
}

TARGET_AVX2 static inline unsigned lowest_bit_avx2(uint64_t bits)
{
    return (unsigned)_tzcnt_u64(bits);
}

TARGET_AVX2 static void find_fields_avx2(struct text window, struct fields *fields)
{
    find_fields(window, fields, classify_avx2, lowest_bit_avx2);
}
#endif

fields_finder *fields_finder_for(enum cpu_level level)
{
#if defined(__x86_64__)
    if (level >= CPU_AVX2)
        return find_fields_avx2;
#endif
    (void)level;
    return find_fields_plain;
}
