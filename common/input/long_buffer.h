/* Room for a record of any length. Past a few megabytes it is a mapped file with no name, whose
 * pages belong to the page cache and so do not count against --memory. Zeroed, it is empty. */
#ifndef COMMON_INPUT_LONG_BUFFER_H
#define COMMON_INPUT_LONG_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

enum {
    LONG_BUFFER_MEMORY_BYTES = 4 << 20
};

struct long_buffer {
    char *bytes;
    size_t capacity;
    bool is_file;
    int fd;
};

/* Keeps the content, and leaves MAPPED_PADDING_BYTES after `length`. `name` is for messages. */
char *long_buffer_reserve(struct long_buffer *buffer, size_t length, const char *name);
void long_buffer_free(struct long_buffer *buffer);

/* The files go there, and not into $TMPDIR, which may be memory. */
void long_buffer_set_directory(const char *directory);
/* Opens an empty file there, which has no name. */
int long_buffer_open_file(const char *name);

#endif
