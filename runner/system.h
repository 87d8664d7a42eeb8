/* Small wrappers of system calls, which succeed or end the program with a message. */
#ifndef RUNNER_SYSTEM_H
#define RUNNER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

double wall_seconds(void);
double steady_seconds(void);

/* Every program of the runner dies with its parent, and reports a write past `ulimit -f`. */
void helper_start(void);
/* The same for a child of the job's shell, which may have died already. */
void job_helper_start(void);

/* Leaves the child to be waited for, so its id is not yet free for another process. */
bool process_has_ended(pid_t child);

/* Returns false, with errno set, if a write fails. */
bool write_fully(int fd, const void *bytes, size_t length);
/* Everything up to the end, with a NUL after it; for the caller to free(). */
char *read_to_end(int fd, size_t *length);
/* The same, or NULL if the file cannot be opened. */
char *read_whole_file(const char *path, size_t *length);
/* A nameless file in memory, to hold a child's input or output. */
int memory_file_create(void);
char *memory_file_take(int fd, size_t *length);

/* Returns whether there was such a file. */
bool remove_file(const char *path);
/* Follows no links, and passes over what it cannot remove. */
void remove_tree(const char *path);
/* Those that a killed writer of common/output_file.h left. */
void remove_temporaries_in(const char *directory);
void make_parent_directories(const char *path);
bool share_a_directory(const char *a, const char *b);
bool same_file(const struct stat *a, const struct stat *b);
/* Changes whenever a file is written or replaced, even if its mtime is put back. */
uint64_t file_stamp(const struct stat *status);

struct short_text {
    char text[32];
};

/* As in "1.5 GB" and "3m07s". */
struct short_text size_text(uint64_t bytes);
struct short_text duration_text(double seconds);

#endif
