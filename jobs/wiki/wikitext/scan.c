#include "jobs/wiki/wikitext/scan.h"

#include "common/cpu.h"

#include <assert.h>

const char *scan_to_stop_plain(const struct stop_set *set, const char *from, const char *end)
{
    for (; from < end; from++)
        if (set->holds[(uint8_t)*from] | (set->double_spaces & (from[0] == ' ') & (from[1] == ' ')))
            break;
    return from;
}

static const char *copy_plain(const struct stop_set *set, const char *from, const char *end,
                              char *to)
{
    const char *stop = scan_to_stop_plain(set, from, end);
    memcpy(to, from, (size_t)(stop - from));
    return stop;
}

#if defined(__x86_64__)
#include <immintrin.h>

/* Each high nibble of the set owns one bit. A byte is a member if the entries of its two nibbles
 * share a bit. */
TARGET_AVX2 ALWAYS_INLINE const char *scan_avx2(const struct stop_set *set, const char *from,
                                                const char *end, bool copies, char *to)
{
    const __m256i by_low =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->by_low_nibble));
    const __m256i by_high =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->by_high_nibble));
    const __m256i nibble = _mm256_set1_epi8(0x0f), space = _mm256_set1_epi8(' ');
    for (; end - from >= 32; from += 32) {
        __m256i bytes = _mm256_loadu_si256((const void *)from);
        if (copies) {
            _mm256_storeu_si256((void *)to, bytes);
            to += 32;
        }
        __m256i low = _mm256_shuffle_epi8(by_low, _mm256_and_si256(bytes, nibble));
        __m256i high =
            _mm256_shuffle_epi8(by_high, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble));
        __m256i ordinary = _mm256_cmpeq_epi8(_mm256_and_si256(low, high), _mm256_setzero_si256());
        uint32_t stops = ~(uint32_t)_mm256_movemask_epi8(ordinary);
        if (set->double_spaces) {
            __m256i next = _mm256_loadu_si256((const void *)(from + 1));
            stops |= (uint32_t)_mm256_movemask_epi8(
                _mm256_and_si256(_mm256_cmpeq_epi8(bytes, space), _mm256_cmpeq_epi8(next, space)));
        }
        if (stops)
            return from + __builtin_ctz(stops);
    }
    return copies ? copy_plain(set, from, end, to) : scan_to_stop_plain(set, from, end);
}

TARGET_AVX2 static const char *find_avx2(const struct stop_set *set, const char *from,
                                         const char *end)
{
    return scan_avx2(set, from, end, false, NULL);
}

TARGET_AVX2 static const char *copy_avx2(const struct stop_set *set, const char *from,
                                         const char *end, char *to)
{
    return scan_avx2(set, from, end, true, to);
}
#endif

void stop_set_prepare(struct stop_set *set)
{
    unsigned bits_used = 0;
    for (const uint8_t *member = (const uint8_t *)set->members; *member; member++) {
        uint8_t *bit = &set->by_high_nibble[*member >> 4];
        if (!*bit) {
            assert(bits_used < 8);
            *bit = (uint8_t)(1u << bits_used++);
        }
        set->by_low_nibble[*member & 0x0f] |= *bit;
        set->holds[*member] = true;
    }
    set->find = scan_to_stop_plain;
    set->copy = copy_plain;
#if defined(__x86_64__)
    if (cpu_level() >= CPU_AVX2) {
        set->find = find_avx2;
        set->copy = copy_avx2;
    }
#endif
}
