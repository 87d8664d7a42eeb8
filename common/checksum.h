/* xxHash (XXH3, 64 bits): the checksum of every file format, and the hash that picks a shard. */
#ifndef COMMON_CHECKSUM_H
#define COMMON_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

uint64_t checksum_bytes(const void *bytes, size_t length, uint64_t seed);

#endif
