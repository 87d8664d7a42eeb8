/* Tells what spillgram wrote from the user's text, so that no model learns from an earlier one.
 * An output directory's manifest and a work directory's ledger list their files. An export that
 * lies elsewhere carries an extended attribute, and most kinds are also known by their start. */
#ifndef COMMON_INPUT_OWN_FILES_H
#define COMMON_INPUT_OWN_FILES_H

#include "common/job/manifest.h"

#include <sys/stat.h>

enum file_origin {
    ORIGIN_USER,
    ORIGIN_OURS,
    ORIGIN_MODEL,          /* listed nowhere, or changed since, but no text */
    ORIGIN_WORK_DIRECTORY, /* it lies in one, whose ledger does not list it */
};

/* Zeroed, it knows of no directory. */
struct own_files {
    struct own_directory *directories;
    size_t count, capacity;
};

/* Reads the directory's lists, if it has any. `is_the_jobs` for the present output directory. */
void own_files_add_directory(struct own_files *own, const char *path, bool is_the_jobs);
enum file_origin own_files_origin(const struct own_files *own, const char *path,
                                  const struct stat *status);
void own_files_free(struct own_files *own);

/* For a result that is in place. It does nothing where the file system has no attributes. */
void own_files_mark(const char *path);

#endif
