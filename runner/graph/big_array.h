/* A growing array that moves into a nameless file once it is large. The kernel may then page it
 * out, so that planning a million inputs takes no more of --memory than planning ten. */
#ifndef RUNNER_GRAPH_BIG_ARRAY_H
#define RUNNER_GRAPH_BIG_ARRAY_H

#include <stddef.h>

/* Zeroed, it is empty. */
struct big_array {
    char *bytes;
    size_t capacity;
    int fd; /* 0 while it is in memory */
};

/* Returns the bytes, which may have moved. New ones are zero. */
void *big_array_reserve(struct big_array *array, size_t needed_bytes);
void big_array_free(struct big_array *array);

#endif
