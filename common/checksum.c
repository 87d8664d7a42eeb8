#include "common/checksum.h"

#include <xxhash.h>

/* Debian's library has this on x86-64: the same hash, by the CPU's widest vectors. */
uint64_t XXH3_64bits_withSeed_dispatch(const void *bytes, size_t length, uint64_t seed)
    __attribute__((weak));

uint64_t checksum_bytes(const void *bytes, size_t length, uint64_t seed)
{
    return XXH3_64bits_withSeed_dispatch ? XXH3_64bits_withSeed_dispatch(bytes, length, seed)
                                         : XXH3_64bits_withSeed(bytes, length, seed);
}
