/* The AVX-512 path: what batch_vector.h leaves open, for sixteen rows at once. */
#include "jobs/stats/batch.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define VECTOR_TARGET TARGET_AVX512
#define INTRINSIC(name) _mm512_##name
typedef __m512i vector;

#include "jobs/stats/batch_vector.h"

VECTOR_INLINE uint16_t *put_row_starts(uint16_t *to, const char *window, size_t offset,
                                       char line_end)
{
    uint64_t line_ends =
        _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(window + offset), _mm512_set1_epi8(line_end));
    __m512i weights = _mm512_maskz_mov_epi8(line_ends, _mm512_set1_epi32(0x08040201));
    __m512i masks =
        _mm512_madd_epi16(_mm512_maddubs_epi16(weights, _mm512_set1_epi8(1)), _mm512_set1_epi16(1));
    __m512i groups = _mm512_add_epi32(
        _mm512_set_epi32(60, 56, 52, 48, 44, 40, 36, 32, 28, 24, 20, 16, 12, 8, 4, 0),
        _mm512_set1_epi32((int)offset));
    __m512i starts = _mm512_add_epi32(
        groups, _mm512_shuffle_epi8(_mm512_broadcast_i32x4(last_position_table()), masks));

    uint16_t wanted = _mm512_test_epi32_mask(masks, masks);
    /* The form that merges, because the one that zeroes has a false dependence on some CPUs. */
    starts = _mm512_mask_compress_epi32(starts, wanted, starts);
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtsepi32_epi16(starts));
    return to + __builtin_popcount(wanted);
}

VECTOR_INLINE lanes load_every_fourth(const char *tails, const uint16_t *ends)
{
    __m512i all = _mm512_castsi128_si512(load_16(tails + ends[0]));
    all = _mm512_inserti32x4(all, load_16(tails + ends[4]), 1);
    all = _mm512_inserti32x4(all, load_16(tails + ends[8]), 2);
    return (lanes)_mm512_inserti32x4(all, load_16(tails + ends[12]), 3);
}

VECTOR_INLINE lanes row_lengths(const uint16_t *starts)
{
    return (lanes)_mm512_cvtepu16_epi32(_mm256_sub_epi16(load_32(starts + 1), load_32(starts)));
}

VECTOR_INLINE lanes repeat_16_bytes(__m128i bytes)
{
    return (lanes)_mm512_broadcast_i32x4(bytes);
}

VECTOR_INLINE lanes negate_where(lanes flags, lanes numbers)
{
    return (lanes)_mm512_mask_sub_epi32((vector)numbers,
                                        _mm512_test_epi32_mask((vector)flags, (vector)flags),
                                        _mm512_setzero_si512(), (vector)numbers);
}

VECTOR_INLINE void store_clear_lanes(uint64_t *bits, size_t row, lanes flags)
{
    uint16_t clear = _mm512_testn_epi32_mask((vector)flags, (vector)flags);
    memcpy((uint8_t *)bits + row / 8, &clear, sizeof clear);
}

VECTOR_TARGET void batch_read_avx512(struct batch *batch, const char *window,
                                     const struct dialect *dialect, struct label_cache *cache)
{
    read_batch(batch, window, dialect, cache);
}
#endif
