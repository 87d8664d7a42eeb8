/* Runs gzip, bzip2, xz or zstd within a memory limit, and tells its failures from the data's. */
#ifndef COMMON_INPUT_DECOMPRESSOR_H
#define COMMON_INPUT_DECOMPRESSOR_H

#include "common/input/compression.h"

#include <sys/types.h>

struct decompressor_limits {
    uint64_t memory_bytes, threads;
};

struct decompressor {
    pid_t pid;
    int messages;
    char complaint[400]; /* once it has ended: the first line of its stderr */
};

struct decompressor decompressor_start(enum compression compression,
                                       struct decompressor_limits limits, int input, int output);
/* Returns its exit status, which is about the data: any other failure ends this program. */
int decompressor_wait(struct decompressor *decompressor, const char *file_name);
void decompressor_abandon(struct decompressor *decompressor);

#endif
