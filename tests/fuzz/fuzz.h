/* What fuzz targets share. fuzz.mk says how they are run. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "lib/base/bytes.h"

#include <assert.h>

/* Each target defines this, returns 0 from it, and asserts what must hold for any input. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Calls the function and returns 0, or the status with which it tried to end the program, as
 * fail() does. The descriptors that it left open are then closed. Its memory is not released, and
 * leaks are not looked for: keep large buffers where the caller can free them. */
int fuzz_catch_exit(void (*function)(void *argument), void *argument);

/* A copy with exactly so many bytes after it, none of them harmless; release it with free(). */
char *fuzz_padded_copy(const uint8_t *data, size_t size, size_t padding_bytes);
/* The path of a file in memory that holds the data until the next call. */
const char *fuzz_file(const uint8_t *data, size_t size);

#endif
