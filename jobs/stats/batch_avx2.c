/* The AVX2 path: what batch_vector.h leaves open, for eight rows at once. */
#include "jobs/stats/batch.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define VECTOR_TARGET TARGET_AVX2
#define INTRINSIC(name) _mm256_##name
typedef __m256i vector;

#include "jobs/stats/batch_vector.h"

/* For each mask, the byte shuffle that moves the 16-bit words of its clear bits to the front. */
static __m128i packing_shuffles[256];

__attribute__((constructor)) static void fill_packing_shuffles(void)
{
    for (unsigned mask = 0; mask < LENGTH_OF(packing_shuffles); mask++) {
        uint8_t *to = (uint8_t *)&packing_shuffles[mask];
        for (unsigned byte = 0; byte < sizeof(__m128i); byte++)
            if (!(mask >> byte / 2 & 1))
                *to++ = (uint8_t)byte;
    }
}

/* Sixteen words, each a mask of the bytes in one group of four that are equal to `wanted`. */
VECTOR_INLINE __m256i group_masks(const char *bytes, char wanted)
{
    __m256i weights = _mm256_set1_epi32(0x08040201), copies = _mm256_set1_epi8(wanted);
    __m256i first = _mm256_maddubs_epi16(weights, _mm256_cmpeq_epi8(load_32(bytes), copies));
    __m256i second = _mm256_maddubs_epi16(weights, _mm256_cmpeq_epi8(load_32(bytes + 32), copies));
    __m256i negated = _mm256_maddubs_epi16(_mm256_set1_epi8(1), _mm256_packs_epi16(first, second));
    return _mm256_permute4x64_epi64(_mm256_abs_epi16(negated), _MM_SHUFFLE(3, 1, 2, 0));
}

VECTOR_INLINE uint16_t *put_row_starts(uint16_t *to, const char *window, size_t offset,
                                       char line_end)
{
    __m256i masks = group_masks(window + offset, line_end), zero = _mm256_setzero_si256();
    __m256i groups = _mm256_add_epi16(
        _mm256_setr_epi16(0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60),
        _mm256_set1_epi16((short)offset));
    __m256i starts = _mm256_add_epi16(
        groups, _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(last_position_table()), masks));

    /* AVX2 cannot compress, so each half is packed by a shuffle from a table. */
    uint32_t empty =
        (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(_mm256_cmpeq_epi16(masks, zero), zero));
    uint32_t low = empty & 0xff, high = empty >> 16;
    starts = _mm256_shuffle_epi8(
        starts, _mm256_loadu2_m128i(&packing_shuffles[high], &packing_shuffles[low]));
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(starts));
    _mm_storeu_si128((__m128i *)(to + 8 - __builtin_popcountll(low)),
                     _mm256_extracti128_si256(starts, 1));
    return to + 16 - __builtin_popcountll(empty);
}

VECTOR_INLINE lanes load_every_fourth(const char *tails, const uint16_t *ends)
{
    return (lanes)_mm256_loadu2_m128i((const __m128i *)(tails + ends[4]),
                                      (const __m128i *)(tails + ends[0]));
}

VECTOR_INLINE lanes row_lengths(const uint16_t *starts)
{
    return (lanes)_mm256_cvtepu16_epi32(_mm_sub_epi16(load_16(starts + 1), load_16(starts)));
}

VECTOR_INLINE lanes repeat_16_bytes(__m128i bytes)
{
    return (lanes)_mm256_broadcastsi128_si256(bytes);
}

VECTOR_INLINE lanes negate_where(lanes flags, lanes numbers)
{
    return APPLY(sign_epi32, numbers, 1 - flags);
}

VECTOR_INLINE void store_clear_lanes(uint64_t *bits, size_t row, lanes flags)
{
    ((uint8_t *)bits)[row / 8] = (uint8_t)~_mm256_movemask_ps((__m256)flags);
}

VECTOR_TARGET void batch_read_avx2(struct batch *batch, const char *window,
                                   const struct dialect *dialect, struct label_cache *cache)
{
    read_batch(batch, window, dialect, cache);
}
#endif
