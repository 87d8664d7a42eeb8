/* SQLite's record format: the header's length, a serial type for each column, then the values. */
#ifndef COMMON_DATABASE_RECORD_H
#define COMMON_DATABASE_RECORD_H

#include "lib/base/bytes.h"

enum {
    RECORD_MAX_COLUMNS = 12, /* so few that the header's length takes one byte */
    SQL_VARINT_MAX_BYTES = 9,
};

/* One column of a row. */
struct sql_value {
    uint64_t serial_type;
    uint64_t number;   /* an integer, the bits of a real, or a short blob */
    const void *bytes; /* of a text or blob; borrowed */
    size_t length;     /* in the record */
};

/* Integers are signed, of 1, 2, 3, 4, 6 or 8 bytes; 0 and 1 have types of their own and take none.
 * This is for those up to INT32_MAX. It has no branch, as none on a count could be predicted. */
ALWAYS_INLINE struct sql_value sql_small_integer(uint64_t number)
{
    uint64_t bytes = 1 + bit_width(number | 1) / 8;
    uint64_t is_constant = -(uint64_t)(number < 2);
    return (struct sql_value){.serial_type = bytes + ((7 + number) & is_constant),
                              .number = number,
                              .length = bytes + is_constant};
}

/* `number` is below 2^63. */
static inline struct sql_value sql_integer(uint64_t number)
{
    if (number <= INT32_MAX)
        return sql_small_integer(number);
    return number >> 47 ? (struct sql_value){.serial_type = 6, .number = number, .length = 8}
                        : (struct sql_value){.serial_type = 5, .number = number, .length = 6};
}

static inline struct sql_value sql_real(double number)
{
    return (struct sql_value){.serial_type = 7, .number = load_u64(&number), .length = 8};
}

static inline struct sql_value sql_text(struct text text)
{
    return (struct sql_value){13 + 2 * text.length, 0, text.bytes, text.length};
}

static inline struct sql_value sql_blob(const void *bytes, size_t length)
{
    return (struct sql_value){12 + 2 * length, 0, bytes, length};
}

/* A blob of the number's `length` low bytes, the highest first. */
static inline struct sql_value sql_short_blob(uint64_t number, size_t length)
{
    return (struct sql_value){12 + 2 * length, number, NULL, length};
}

/* Also stands for an INTEGER PRIMARY KEY column, whose value is the rowid. */
static inline struct sql_value sql_null(void)
{
    return (struct sql_value){0};
}

/* Big-endian, unlike our own. `value` is below 2^56. Returns the end of what it wrote. */
static inline uint8_t *sql_varint_put(uint8_t *to, uint64_t value)
{
    unsigned shift = 0;
    while (value >> shift >= 0x80)
        shift += 7;
    for (; shift > 0; shift -= 7)
        *to++ = (uint8_t)(value >> shift | 0x80);
    *to++ = value & 0x7f;
    return to;
}

/* The room that record_put() may need. */
size_t record_max_bytes(const struct sql_value *values, size_t count);
/* Returns the record's length. */
size_t record_put(uint8_t *to, const struct sql_value *values, size_t count);

#endif
