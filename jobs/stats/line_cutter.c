#include "jobs/stats/line_cutter.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define VECTOR_INLINE ALWAYS_INLINE TARGET_AVX2

enum {
    BLOCK = 64,
    PREFETCH_BYTES = 2048,
};

/* A bit for each byte of a block that is equal to this one. */
VECTOR_INLINE uint64_t find_byte(const char *block, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    uint32_t low = (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)block), wanted));
    uint32_t high = (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(block + 32)), wanted));
    return (uint64_t)high << 32 | low;
}

/* Bit i is set if the quotes up to and including byte i are odd in number. */
VECTOR_INLINE uint64_t odd_prefixes(uint64_t quotes)
{
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < BLOCK; shift *= 2)
        quotes ^= quotes << shift;
    return quotes;
}

/* Counting quotes agrees with the general parser if each opening quote starts its field, and each
 * closing one ends it. A doubled quote is a closing one and then an opening one. */
VECTOR_INLINE bool quotes_hug_fields(const char *block, bool starts_line, uint64_t quotes,
                                     uint64_t quoted, uint64_t borders, char separator)
{
    bool after_border = starts_line || block[-1] == separator || block[-1] == '"';
    char next = block[BLOCK];
    bool before_border = next == separator || next == '"' || next == '\n' || next == '\r';
    borders |= quotes;
    return !(quotes & quoted & ~(borders << 1 | after_border)) &&
           !(quotes & ~quoted & ~(borders >> 1 | (uint64_t)before_border << (BLOCK - 1)));
}

/* Where field `column` starts and ends, if that is in this block. `stops` has a bit for the end of
 * each field, the first of which is field `first`. */
VECTOR_INLINE void find_field(const char *block, uint64_t stops, size_t first, size_t column,
                              const char *ends[2])
{
#pragma GCC unroll 2
    for (size_t side = 0; side < 2; side++) {
        size_t rank = column + side - 1 - first;
        uint64_t stop = _pdep_u64(rank < BLOCK ? 1ULL << rank : 0, stops);
        ends[side] = stop ? block + _tzcnt_u64(stop) + !side : ends[side];
    }
}

TARGET_AVX2 static bool cut_line_avx2(const char *start, const char *end,
                                      const struct row_format *format, struct cut_line *cut)
{
    const char *name[2] = {start, start}, *value[2] = {start, start}, *block = start;
    uint64_t line_end = 0, quoted = 0;
    size_t columns = 0;
    for (; !line_end; block += BLOCK) {
        if (end - block <= BLOCK)
            return false;
        __builtin_prefetch(block + PREFETCH_BYTES);
        line_end = _blsi_u64(find_byte(block, '\n') | find_byte(block, '\r'));
        uint64_t separators = find_byte(block, format->separator) & (line_end - 1);
        uint64_t quotes = find_byte(block, '"') & (line_end - 1);
        quoted = -(quoted >> (BLOCK - 1));
        if (quotes) {
            quoted ^= odd_prefixes(quotes);
            if (!quotes_hug_fields(block, block == start, quotes, quoted, separators | line_end,
                                   format->separator))
                return false;
        }
        uint64_t stops = (separators & ~quoted) | line_end;
        find_field(block, stops, columns, format->name_column, name);
        find_field(block, stops, columns, format->value_column, value);
        columns += (size_t)_mm_popcnt_u64(stops);
    }
    const char *stop = block - BLOCK + _tzcnt_u64(line_end);
    *cut = (struct cut_line){{start, (size_t)(stop - start)},
                             {name[0], (size_t)(name[1] - name[0])},
                             {value[0], (size_t)(value[1] - value[0])},
                             stop + 1 + (stop[0] == '\r' && stop[1] == '\n')};
    bool ends_in_separator = columns == format->most_columns + 1 && stop[-1] == format->separator;
    return !(quoted & line_end) && memcmp(start, "\xef\xbb\xbf", 3) != 0 &&
           columns >= format->least_columns &&
           (columns <= format->most_columns || ends_in_separator);
}
#endif

line_cutter *line_cutter_for(enum cpu_level level)
{
#if defined(__x86_64__)
    if (level >= CPU_AVX2)
        return cut_line_avx2;
#endif
    (void)level;
    return NULL;
}
