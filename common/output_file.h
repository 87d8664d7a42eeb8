/* Atomic publishing. Bytes go to PATH.spillgram-tmp, which is synced and renamed on commit, so a
 * final name always holds a whole file. A program that exits without committing leaves nothing; a
 * killed one leaves only the temporary name, which the next attempt overwrites. */
#ifndef COMMON_OUTPUT_FILE_H
#define COMMON_OUTPUT_FILE_H

#include <stddef.h>
#include <stdint.h>

#define TEMPORARY_SUFFIX ".spillgram-tmp"

struct output_file {
    char *path, *temporary_path;
    int fd;              /* -1 while paused */
    uint64_t size_bytes; /* appended so far */
    uint64_t flushed_bytes;
    struct output_file *next_open;
};

struct output_file *output_file_create(const char *path);
/* Appends, unbuffered. */
void output_file_write(struct output_file *file, const void *bytes, size_t length);
/* Overwrites bytes that were appended before. */
void output_file_patch(struct output_file *file, uint64_t offset, const void *bytes, size_t length);
/* Gives up the descriptor until the next write, for programs with many outputs. */
void output_file_pause(struct output_file *file);
void output_file_resume(struct output_file *file);
/* Both free the file. Commit also publishes what others wrote under the temporary path. */
void output_file_commit(struct output_file *file);
void output_file_discard(struct output_file *file);

/* Makes the renames and deletions in the directory that holds `path` survive a power cut. */
void sync_directory_of(const char *path);

#endif
