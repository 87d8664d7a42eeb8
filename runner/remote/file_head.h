/* A program may need the start of a file to understand a slice from further on. */
#ifndef RUNNER_REMOTE_FILE_HEAD_H
#define RUNNER_REMOTE_FILE_HEAD_H

#include <stdint.h>

/* How many bytes from the start of the file that program may read, whatever its slice. */
uint64_t file_head_bytes(const char *program, const char *path);

#endif
