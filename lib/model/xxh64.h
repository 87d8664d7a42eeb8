/* XXH64 with the seed 0: the checksum of the library's files. Every language has it at hand. */
#ifndef LIB_MODEL_XXH64_H
#define LIB_MODEL_XXH64_H

#include <stddef.h>
#include <stdint.h>

uint64_t spillgram_xxh64(const void *bytes, size_t length);

#endif
