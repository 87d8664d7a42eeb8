#include "common/text/fields.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum {
    GROUP_FIELDS = 14 /* enough for nearly every 64 bytes of prose */
};

/* `separators_in` gives one bit for each of 64 bytes. `lowest_bit` must take 0, because positions
 * are written in groups, with no branch for each. */
ALWAYS_INLINE size_t find_fields(struct text window, uint16_t *starts,
                                 uint64_t (*separators_in)(const char *),
                                 unsigned (*lowest_bit)(uint64_t))
{
    size_t count = 0;
    uint64_t after_separator = 1;
    for (size_t base = 0; base < window.length; base += 64) {
        __builtin_prefetch(window.bytes + base + WINDOW_BYTES);
        uint64_t separators = separators_in(window.bytes + base);
        uint64_t bits = ~separators & (separators << 1 | after_separator);
        after_separator = separators >> 63;
        if (UNLIKELY(window.length - base < 64))
            bits &= (UINT64_C(1) << (window.length - base)) - 1;
        uint16_t *to = starts + count;
        count += (size_t)__builtin_popcountll(bits);
        do {
#pragma GCC unroll 16
            for (size_t i = 0; i < GROUP_FIELDS; i++, bits &= bits - 1)
                *to++ = (uint16_t)(base + lowest_bit(bits));
        } while (UNLIKELY(bits));
    }
    return count;
}

/* In the vector extension of GCC and clang, which becomes SSE2, NEON or plain arithmetic. */
static inline uint64_t separators_plain(const char *block)
{
    uint64_t separators = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < 64; i += 16) {
        uint8_t __attribute__((vector_size(16))) bytes;
        memcpy(&bytes, block + i, sizeof bytes);
        int8_t __attribute__((vector_size(16))) matches =
            (bytes == ' ') | (bytes == '\t') | (bytes == '\n') | (bytes == '\r');
        uint64_t halves[2];
        memcpy(halves, &matches, sizeof halves);
        /* Each byte keeps a bit of its own, and the product adds them up in the top byte. */
        for (unsigned half = 0; half < 2; half++)
            separators |= ((halves[half] & 0x8040201008040201) * 0x0101010101010101 >> 56)
                          << (i + 8 * half);
    }
    return separators;
}

static inline unsigned lowest_bit_plain(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits | UINT64_C(1) << 63);
}

static size_t find_fields_plain(struct text window, uint16_t *starts)
{
    return find_fields(window, starts, separators_plain, lowest_bit_plain);
}

#if defined(__x86_64__)
/* The separators differ in their low four bits, so one look-up says what a byte would have to be.
 */
TARGET_AVX2 static inline uint64_t separators_avx2(const char *block)
{
    const __m256i by_low_bits = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0));
    uint64_t separators = 0;
#pragma GCC unroll 2
    for (unsigned i = 0; i < 64; i += 32) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + i));
        __m256i matches = _mm256_cmpeq_epi8(bytes, _mm256_shuffle_epi8(by_low_bits, bytes));
        separators |= (uint64_t)(uint32_t)_mm256_movemask_epi8(matches) << i;
    }
    return separators;
}

TARGET_AVX2 static inline unsigned lowest_bit_avx2(uint64_t bits)
{
    return (unsigned)_tzcnt_u64(bits);
}

TARGET_AVX2 static size_t find_fields_avx2(struct text window, uint16_t *starts)
{
    return find_fields(window, starts, separators_avx2, lowest_bit_avx2);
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
