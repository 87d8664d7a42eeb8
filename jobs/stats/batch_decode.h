/* Decodes LANES rows at once from their last 16 bytes, each row in one 32-bit lane of a vector.
 * For batch_vector.h alone.
 *
 *     . . . H a m b u r g ; - 1 2 . 3 \n
 *      | far   | near  | lead  | last   |      the four words, each with its last byte on top
 *
 * `last` is always a digit, the point, a digit and the line end. `lead` holds the separator and
 * up to three bytes after it. The name's last eight bytes are spread over `lead`, `near` and `far`.
 */
#ifndef JOBS_STATS_BATCH_DECODE_H
#define JOBS_STATS_BATCH_DECODE_H

/* An intrinsic on lanes: the operators of C cover only the plainest ones. */
#define APPLY(intrinsic, a, b) ((lanes)INTRINSIC(intrinsic)((vector)(a), (vector)(b)))
#define EACH_LANE(word) ((lanes)INTRINSIC(set1_epi32)((int)(word)))
#define EACH_BYTE(byte) ((lanes)INTRINSIC(set1_epi8)(byte))

typedef int32_t signed_lanes __attribute__((vector_size(sizeof(lanes))));
typedef char lane_bytes __attribute__((vector_size(sizeof(lanes))));

struct row_tails {
    lanes far, near, lead, last;
};

/* The dialect, in the form that the decoder needs. */
struct decoder {
    const char *tails; /* plus the start of the next row is where a row's four words begin */
    lanes separator, last_template;
    lanes fixed_bytes; /* of `last`, and of an LF after it */
    lanes hash_shift;
};

VECTOR_INLINE struct decoder decoder_for(const char *window, const struct dialect *dialect,
                                         unsigned hash_shift)
{
    char last[] = {'0', '.', '0', dialect->line_end};
    if (dialect->has_crlf)
        last[3] = '\r';
    return (struct decoder){.tails = window - 16 - dialect->has_crlf,
                            .separator = EACH_BYTE(dialect->format.separator),
                            .last_template = EACH_LANE(load_u32(last)),
                            .fixed_bytes = EACH_LANE(sizeof last + dialect->has_crlf),
                            .hash_shift = EACH_LANE(hash_shift)};
}

/* A load for each row and a transposition. Gathers are slower on most CPUs. */
VECTOR_INLINE struct row_tails load_tails(const char *tails, const uint16_t *ends)
{
    lanes a = load_every_fourth(tails, ends), b = load_every_fourth(tails, ends + 1);
    lanes c = load_every_fourth(tails, ends + 2), d = load_every_fourth(tails, ends + 3);
    lanes ab_low = APPLY(unpacklo_epi32, a, b), cd_low = APPLY(unpacklo_epi32, c, d);
    lanes ab_high = APPLY(unpackhi_epi32, a, b), cd_high = APPLY(unpackhi_epi32, c, d);
    return (struct row_tails){.far = APPLY(unpacklo_epi64, ab_low, cd_low),
                              .near = APPLY(unpackhi_epi64, ab_low, cd_low),
                              .lead = APPLY(unpacklo_epi64, ab_high, cd_high),
                              .last = APPLY(unpackhi_epi64, ab_high, cd_high)};
}

VECTOR_INLINE lanes reverse_bytes(lanes words)
{
    return APPLY(shuffle_epi8, words,
                 repeat_16_bytes(_mm_setr_epi32(0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f)));
}

VECTOR_INLINE lanes match_bytes(lanes a, lanes b)
{
    return (lanes)((lane_bytes)a == (lane_bytes)b);
}

/* Counts the bits of words whose bytes are each all ones or all zeros. */
VECTOR_INLINE lanes count_bits(lanes bytes)
{
    return APPLY(madd_epi16, APPLY(maddubs_epi16, EACH_BYTE(8), bytes), EACH_LANE(-1));
}

/* The four bytes of `low` and `high` that end `dropped_bits` before the end of `high`, with zeros
 * in place of the first `foreign_bits`. */
VECTOR_INLINE lanes name_word(lanes low, lanes high, lanes dropped_bits, lanes foreign_bits)
{
    lanes word = APPLY(sllv_epi32, high, dropped_bits) | APPLY(srlv_epi32, low, 32 - dropped_bits);
    return APPLY(srlv_epi32, word, foreign_bits);
}

/* Hashes the length and the last eight bytes of the name. Before a shorter name lie bytes of the
 * row above, which must not count. */
VECTOR_INLINE lanes hash_names(struct row_tails tails, lanes value_bits, lanes label_lengths)
{
    lanes dropped_bits = value_bits + 8, label_bits = label_lengths << 3;
    lanes later = name_word(tails.near, tails.lead, dropped_bits,
                            APPLY(subs_epu16, EACH_LANE(8 + 32), label_bits));
    lanes earlier = name_word(tails.far, tails.near, dropped_bits,
                              APPLY(subs_epu16, EACH_LANE(8 + 64), label_bits));
    return (APPLY(madd_epi16, earlier + label_bits, EACH_LANE(0x5bd179b1)) + later) * 0x85ebca6b;
}

/* `lead` is reversed, so its first byte is the tens. `in_value` covers its bytes that follow the
 * separator. Returns batch_values, and sets `faults` to zero in the lanes that are usual. */
VECTOR_INLINE lanes decode_values(lanes lead, lanes in_value, lanes last, lanes last_template,
                                  lanes *faults)
{
    lanes first_byte = in_value & ~(in_value >> 8);
    lanes minus = first_byte & match_bytes(lead, EACH_BYTE('-'));
    lanes high_digits = (lead ^ EACH_BYTE('0')) & (in_value ^ minus);
    lanes low_digits = last ^ last_template;
    /* Two bytes of each may be up to 9, and all others must be 0. */
    *faults = APPLY(subs_epu8, low_digits, EACH_LANE(0x00090009)) |
              APPLY(subs_epu8, high_digits, EACH_LANE(0x00000909)) | in_value >> 24;
    lanes units_and_tenth =
        APPLY(maddubs_epi16, high_digits, EACH_LANE(100 << 8 | 10)) + low_digits;
    lanes tenths = APPLY(madd_epi16, units_and_tenth, EACH_LANE(1 << 16 | 10));
    return (negate_where(minus, tenths) & 0xffff) | 1 << 16;
}

VECTOR_INLINE void store_lanes(void *to, lanes words)
{
    memcpy(to, &words, sizeof words);
}

/* A row that is not usual, or whose label is longer than a head, is marked as pending and sent
 * to home 0. So the later passes need no branch to pass over it. */
VECTOR_INLINE void decode_rows_from(struct batch *batch, size_t row, const struct decoder *decoder)
{
    struct row_tails tails = load_tails(decoder->tails, batch->starts + row + 1);
    lanes lead = reverse_bytes(tails.lead);
    lanes separators = match_bytes(lead, decoder->separator);
    lanes in_value = (separators - 1) & ~separators, value_bits = count_bits(in_value);
    lanes lengths = row_lengths(batch->starts + row) - decoder->fixed_bytes - (value_bits >> 3);
    lanes homes =
        APPLY(srlv_epi32, hash_names(tails, value_bits, lengths), decoder->hash_shift) & HOME_MASK;
    store_lanes(batch->homes + row, homes);

    lanes faults;
    store_lanes(batch->values + row,
                decode_values(lead, in_value, tails.last, decoder->last_template, &faults));
    lanes usual = (lanes)(faults == 0);
    lanes quick = usual & (lanes)((signed_lanes)lengths <= LABEL_HEAD_BYTES);
    store_lanes(batch->label_lengths + row, usual & lengths);
    store_lanes(batch->targets + row, quick & homes);
    store_lanes(batch->head_masks + row, quick & ~APPLY(sllv_epi32, EACH_LANE(-1), lengths));
    store_clear_lanes(batch->pending, row, quick);
}

#endif
