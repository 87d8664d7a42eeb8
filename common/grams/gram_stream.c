#include "common/grams/gram_stream.h"

#define LOW_BYTES(n) (~(gram_key)0 >> (128 - 8 * (n)))

const gram_key gram_byte_masks[32] = {
    0,
    LOW_BYTES(1),
    LOW_BYTES(2),
    LOW_BYTES(3),
    LOW_BYTES(4),
    LOW_BYTES(5),
    LOW_BYTES(6),
    LOW_BYTES(7),
    LOW_BYTES(8),
    LOW_BYTES(9),
    LOW_BYTES(10),
    LOW_BYTES(11),
    LOW_BYTES(12),
    LOW_BYTES(13),
    LOW_BYTES(14),
    LOW_BYTES(15),
    LOW_BYTES(16),
};
