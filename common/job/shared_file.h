/* A file that several tasks write side by side, each its own stretches at known offsets.
 *
 * Until it is joined, the file is PATH.spillgram-parts. A task writes only the whole blocks of
 * content_hash.h that lie in its stretches, so no two tasks touch one page, which NFS could not
 * bear. It hashes them on their way. The ragged ends go to its receipt, the task's output. Joining
 * writes those ends and renames the file, and so neither copies nor reads the rest.
 *
 * A receipt is a block file: the text PATH, then for each span its offset, its length, the hash of
 * its blocks and that of the first one, and as a text its bytes if it is a ragged end.
 * A sizes file is a block file of varints, one for each stretch. */
#ifndef COMMON_JOB_SHARED_FILE_H
#define COMMON_JOB_SHARED_FILE_H

#include "common/job/content_hash.h"
#include "common/string_list.h"
#include "common/text_writer.h"

#define SHARED_FILE_SUFFIX ".spillgram-parts"

void stretch_sizes_write(const char *path, const uint64_t *sizes, size_t count);
/* Adds up the files' sizes, stretch by stretch. For the caller to free(). */
uint64_t *stretch_sizes_read(const struct string_list *paths, size_t count);

struct shared_file;

struct shared_file *shared_file_open(const char *path, const char *receipt_path);
/* The stretches follow each other in the order of `sizes`. Commit each before beginning the next.
 */
struct text_writer shared_file_begin_stretch(struct shared_file *file, const uint64_t *sizes,
                                             size_t stretch);
/* Syncs the file, commits the receipt, and frees `file`. */
void shared_file_commit(struct shared_file *file);

/* Whether the file still holds all that an intact receipt says was written to it. */
bool shared_file_holds(const char *receipt_path);
/* Puts the file in place under `path`. */
struct content shared_file_join(const char *path, const struct string_list *receipt_paths);

#endif
