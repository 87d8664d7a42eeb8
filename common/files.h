/* Small operations on files, which end the program with a message unless they say otherwise. */
#ifndef COMMON_FILES_H
#define COMMON_FILES_H

#include "lib/base/bytes.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* Returns false, with errno set, if a write fails. */
bool write_fully(int fd, const void *bytes, size_t length);
/* Everything up to the end, with a NUL after it; for the caller to free(). */
char *read_to_end(int fd, size_t *length);
/* The same, or NULL with errno set if the file cannot be read. */
char *read_whole_file(const char *path, size_t *length);
/* A nameless file in memory, to hold a child's input or output. */
int memory_file_create(void);
char *memory_file_take(int fd, size_t *length);
/* Replaces a file in one step, but need not survive a power cut. Returns false with errno set. */
bool replace_file_unsynced(const char *path, struct text content);

/* Returns whether there was such a file. */
bool remove_file(const char *path);
/* Follows no links, and passes over what it cannot remove. */
void remove_tree(const char *path);
/* Those that a killed writer of common/output_file.h left. */
void remove_temporaries_in(const char *directory);
void make_parent_directories(const char *path);
/* Opens the directory that holds `path`. NFS then forgets that it found a name missing, and so
 * shows a file that another machine has just made. */
void refresh_directory_of(const char *path);
/* Whether it is a pipe, a terminal or the like. */
bool is_stream(const char *path);
bool share_a_directory(const char *a, const char *b);
bool same_file(const struct stat *a, const struct stat *b);
/* Changes whenever a file is written or replaced, even if its mtime is put back. */
uint64_t file_stamp(const struct stat *status);

#endif
