/* Stores an input that can be read only once, such as a pipe. */
#ifndef RUNNER_INPUTS_STREAM_COPY_H
#define RUNNER_INPUTS_STREAM_COPY_H

#include <stdbool.h>
#include <stdint.h>

struct stream {
    const char *path; /* "-" is stdin */
    const char *name;
    uint64_t stall_seconds; /* the job ends if it gives nothing for so long */
};

/* With `compress`, bytes that are not compressed already go through zstd. */
void stream_copy(const struct stream *stream, const char *copy_path, bool compress);

#endif
