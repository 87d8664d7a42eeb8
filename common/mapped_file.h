/* Read-only views of files. Their pages belong to the page cache and so do not count against
 * --memory. A file that shrinks or fails while it is mapped ends the program with a message. */
#ifndef COMMON_MAPPED_FILE_H
#define COMMON_MAPPED_FILE_H

#include <stddef.h>
#include <stdint.h>

/* Vector code may read this far past the end of a view. What it finds there is unspecified. */
enum {
    MAPPED_PADDING_BYTES = 4096
};

struct mapped_file {
    const char *bytes;
    size_t length;
    void *mapping;
    size_t mapping_bytes;
};

struct mapped_file mapped_file_open(const char *path);
struct mapped_file mapped_file_open_range(const char *path, uint64_t offset, uint64_t length);
/* Takes the pages before `offset` out of this process's resident set; they stay readable. */
void mapped_file_release_before(const struct mapped_file *file, size_t offset);
void mapped_file_close(struct mapped_file *file);

#endif
