#include "common/grams/gram_stream.h"

#define ALL UINT64_MAX
#define UP_TO_EIGHT_BYTES                                                                          \
    ALL >> 56, ALL >> 48, ALL >> 40, ALL >> 32, ALL >> 24, ALL >> 16, ALL >> 8, ALL

/* No record has more than 16 bytes; the rest is there so that any control byte is safe. */
const uint64_t gram_byte_masks[2][32] = {
    {0, UP_TO_EIGHT_BYTES, ALL, ALL, ALL, ALL, ALL, ALL, ALL, ALL},
    {[9] = UP_TO_EIGHT_BYTES},
};
