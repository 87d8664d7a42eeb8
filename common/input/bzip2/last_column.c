#include "common/input/bzip2/last_column.h"

#include "common/cpu.h"
#include "common/input/bzip2/huffman.h"

enum {
    MIN_CODES = 2,
    MAX_CODES = 6,
    MAX_GROUPS = 1 << 15,
    GROUP_SYMBOLS = 50, /* that share a code */
    RUN_SYMBOLS = 2,    /* the digits 1 and 2 of a run's length; then places 1, 2... and the end */
    FRONT_BYTES = 32,
    ROWS_AT_ONCE = 8,
    ONE_ROW = 1 << 8,
};

_Static_assert((GROUP_SYMBOLS + 1) * ROWS_AT_ONCE <= BZIP2_SPARE_ROWS, "a group must fit");

typedef uint64_t sixteen_bytes __attribute__((vector_size(16)));
typedef uint32_t four_rows __attribute__((vector_size(16)));

struct coding {
    uint8_t used_bytes[256];
    unsigned used_count, group_count;
    uint8_t code_of_group[MAX_GROUPS];
    struct huffman_code codes[MAX_CODES];
};

static void read_used_bytes(struct coding *coding, struct bit_reader *reader)
{
    uint32_t ranges = bit_reader_take(reader, 16);
    coding->used_count = 0;
    for (unsigned byte = 0; byte < 256; byte++)
        if (ranges & 0x8000u >> byte / 16 && bit_reader_take(reader, 1))
            coding->used_bytes[coding->used_count++] = (uint8_t)byte;
}

static uint8_t move_to_front(uint8_t *list, unsigned place)
{
    uint8_t moved = list[place];
    memmove(list + 1, list, place);
    return list[0] = moved;
}

static bool read_coding(struct coding *coding, struct bit_reader *reader)
{
    read_used_bytes(coding, reader);
    unsigned code_count = bit_reader_take(reader, 3);
    coding->group_count = bit_reader_take(reader, 15);
    if (coding->used_count == 0 || code_count < MIN_CODES || code_count > MAX_CODES)
        return false;
    uint8_t recent_codes[MAX_CODES] = {0, 1, 2, 3, 4, 5};
    for (unsigned group = 0; group < coding->group_count; group++) {
        unsigned place = 0;
        while (place < code_count && bit_reader_take(reader, 1))
            place++;
        if (place == code_count || bit_reader_is_past_end(reader))
            return false;
        coding->code_of_group[group] = move_to_front(recent_codes, place);
    }
    for (unsigned code = 0; code < code_count; code++)
        if (!huffman_read(&coding->codes[code], reader, coding->used_count + RUN_SYMBOLS))
            return false;
    return true;
}

/* Moves each byte up by one where the mask is set. The highest byte of `below` comes in. */
ALWAYS_INLINE sixteen_bytes shift_up(sixteen_bytes bytes, uint64_t below, const uint8_t *mask_bytes)
{
    sixteen_bytes mask, shifted = bytes << 8 | (sixteen_bytes){below, bytes[0]} >> 56;
    memcpy(&mask, mask_bytes, sizeof mask);
    return (shifted & mask) | (bytes & ~mask);
}

/* The same for a place below FRONT_BYTES, with no branch. `front` mirrors the list's start. */
ALWAYS_INLINE uint8_t move_near_to_front(uint8_t *list, sixteen_bytes front[2], unsigned place)
{
    static const uint64_t ones_then_zeros[2 * FRONT_BYTES / 8] = {~0ull, ~0ull, ~0ull, ~0ull};
    const uint8_t *mask = (const uint8_t *)ones_then_zeros + FRONT_BYTES - 1 - place;
    uint8_t moved = list[place];
    front[1] = shift_up(front[1], front[0][1], mask + 16);
    front[0] = shift_up(front[0], 0, mask) | (sixteen_bytes){moved};
    memcpy(list, &front[0], 16);
    memcpy(list + 16, &front[1], 16);
    return moved;
}

ALWAYS_INLINE void put_rows_at_once(uint32_t *rows, uint32_t first)
{
    four_rows low = first + (four_rows){0, 1, 2, 3} * ONE_ROW, high = low + 4 * ONE_ROW;
    memcpy(rows, &low, sizeof low);
    memcpy(rows + 4, &high, sizeof high);
}

/* Whether a symbol is a digit of a run cannot be predicted, so both kinds take the same steps: a
 * digit is place 0 and gives its weight in rows, and any other symbol gives one row. */
HOT_LOOPS static bool read_rows(const struct coding *coding, struct bit_reader *shared_reader,
                                uint32_t *rows, uint32_t next_row_of_byte[256])
{
    struct bit_reader reader = *shared_reader;
    uint8_t recent[256];
    sixteen_bytes front[2];
    memcpy(recent, coding->used_bytes, sizeof recent);
    memcpy(front, recent, sizeof front);
    const unsigned end_symbol = coding->used_count + 1;
    size_t row_count = 0;
    unsigned digits = 0;
    for (unsigned group = 0; group < coding->group_count; group++) {
        const struct huffman_code *code = &coding->codes[coding->code_of_group[group]];
        if (row_count > BZIP2_MAX_ROWS || bit_reader_is_past_end(&reader))
            return false;
        for (unsigned left = GROUP_SYMBOLS; left > 0; left--) {
            unsigned symbol = huffman_take(code, &reader);
            if (UNLIKELY(symbol >= end_symbol)) {
                *shared_reader = reader;
                return symbol == end_symbol && row_count <= BZIP2_MAX_ROWS;
            }
            unsigned if_digit = -(unsigned)(symbol < RUN_SYMBOLS), place = (symbol - 1) & ~if_digit;
            uint32_t count = 1u << ((digits + symbol) & if_digit);
            digits = (digits + 1) & if_digit;
            uint8_t byte;
            if (LIKELY(place < FRONT_BYTES)) {
                byte = move_near_to_front(recent, front, place);
            } else {
                byte = move_to_front(recent, place);
                memcpy(front, recent, sizeof front);
            }
            uint32_t row = next_row_of_byte[byte];
            put_rows_at_once(rows + row_count, row);
            if (UNLIKELY(count > ROWS_AT_ONCE)) {
                if (row_count + count > BZIP2_MAX_ROWS)
                    return false;
                for (uint32_t done = ROWS_AT_ONCE; done < count; done += ROWS_AT_ONCE)
                    put_rows_at_once(rows + row_count + done, row + done * ONE_ROW);
            }
            next_row_of_byte[byte] = row + count * ONE_ROW;
            row_count += count;
        }
    }
    return false;
}

bool last_column_read(struct last_column *column, struct bit_reader *reader)
{
    struct coding coding = {0};
    uint32_t next_row_of_byte[256];
    for (uint32_t byte = 0; byte < 256; byte++)
        next_row_of_byte[byte] = byte;
    if (!read_coding(&coding, reader) ||
        !read_rows(&coding, reader, column->rows, next_row_of_byte) ||
        bit_reader_is_past_end(reader))
        return false;
    column->row_count = 0;
    for (uint32_t byte = 0; byte < 256; byte++) {
        column->first_rows[byte] = column->row_count;
        column->row_count += next_row_of_byte[byte] / ONE_ROW;
    }
    return true;
}
