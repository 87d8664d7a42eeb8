/* A piece of an input that one task reads. On a command line: --slice PATH NAME OFFSET LENGTH. */
#ifndef COMMON_SLICE_H
#define COMMON_SLICE_H

#include <stddef.h>
#include <stdint.h>

/* How much of a file's start may decide how all of it is read. No file is cut within it. */
enum {
    FILE_HEAD_BYTES = 1 << 20
};

struct slice {
    const char *path; /* the user's file, or a plain copy of it */
    const char *name; /* the user's name for the file, for messages */
    uint64_t offset;  /* 0 at the start of a file, else at the start of a record */
    uint64_t length;
};

struct slice_list {
    struct slice *items;
    size_t count, capacity;
};

#endif
