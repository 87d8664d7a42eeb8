/* Atomic publishing. Bytes go to PATH.spillgram-tmp, which is synced and renamed on commit, so a
 * final name always holds a whole file. A program that exits without committing leaves nothing; a
 * killed one leaves only the temporary name, which the next attempt overwrites. */
#ifndef COMMON_OUTPUT_FILE_H
#define COMMON_OUTPUT_FILE_H

#include <aio.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEMPORARY_SUFFIX ".spillgram-tmp"

struct output_file {
    char *path, *temporary_path;
    int fd;              /* -1 while paused */
    uint64_t size_bytes; /* appended so far */
    uint64_t unsynced_bytes;
    bool is_syncing;
    struct aiocb early_sync;
    struct output_file *next_open;
};

struct output_file *output_file_create(const char *path);
/* Opens PATH + `suffix`, which other programs write too, and which stays if this one fails. */
struct output_file *output_file_open_shared(const char *path, const char *suffix);
/* Moves the place where the next bytes are appended. */
void output_file_seek(struct output_file *file, uint64_t offset);
/* Appends, unbuffered. */
void output_file_write(struct output_file *file, const void *bytes, size_t length);
/* Appends whole pages from a page's border, past the page cache if the file system allows that. */
void output_file_write_uncached(struct output_file *file, const void *bytes, size_t length);
/* Overwrites bytes that were appended before. */
void output_file_patch(struct output_file *file, uint64_t offset, const void *bytes, size_t length);
/* Gives up the descriptor until the next write, for programs with many outputs. */
void output_file_pause(struct output_file *file);
void output_file_resume(struct output_file *file);
/* Both free the file. Commit also publishes what others wrote under the temporary path. */
void output_file_commit(struct output_file *file);
void output_file_discard(struct output_file *file);
/* Syncs and frees a shared file, which another program will commit. */
void output_file_leave(struct output_file *file);

/* Makes the renames and deletions in the directory that holds `path` survive a power cut. */
void sync_directory_of(const char *path);

#endif
