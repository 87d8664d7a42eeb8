#include "common/database/record.h"

#include <assert.h>

size_t record_max_bytes(const struct sql_value *values, size_t count)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += SQL_VARINT_MAX_BYTES + values[i].length;
    return bytes;
}

size_t record_put(uint8_t *to, const struct sql_value *values, size_t count)
{
    assert(count <= RECORD_MAX_COLUMNS);
    uint8_t *end = to + 1;
    for (size_t i = 0; i < count; i++)
        end = sql_varint_put(end, values[i].serial_type);
    to[0] = (uint8_t)(end - to);
    for (const struct sql_value *value = values; value < values + count; value++) {
        if (value->bytes) {
            end = mempcpy(end, value->bytes, value->length);
        } else {
            for (size_t left = value->length; left > 0; left--)
                *end++ = (uint8_t)(value->number >> 8 * (left - 1));
        }
    }
    return (size_t)(end - to);
}
