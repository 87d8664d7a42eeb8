/* The AVX-512 path: batch_vector.h, and its search for line ends. The passes that are shared gain
 * from its 32 registers and its logic on three operands. */
#include "mapper/stats/batch.h"

#if defined(__x86_64__)
/* A test that emulates the intrinsics has defined them, and the target, before. */
#ifndef VECTOR_TARGET
#include <immintrin.h>
#define VECTOR_TARGET TARGET_AVX512
#endif

#include "mapper/stats/batch_vector.h"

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

VECTOR_TARGET void batch_read_avx512(struct batch *batch, const char *window,
                                     const struct dialect *dialect, struct spelling_cache *cache)
{
    read_batch(batch, window, dialect, cache);
}
#endif
