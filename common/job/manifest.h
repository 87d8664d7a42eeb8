/* DIR/.spillgram/manifest: the results that we put in place, so that a later run can tell them
 * from the user's files. It is a checksummed file of records: path, size, hash, fingerprint,
 * standard, job and, since the second release, left_over. Paths inside DIR are stored relative to
 * it, so that it can move. */
#ifndef COMMON_JOB_MANIFEST_H
#define COMMON_JOB_MANIFEST_H

#include "common/job/content_hash.h"

#include <stddef.h>

struct result {
    char *path; /* absolute */
    struct content content;
    uint64_t fingerprint; /* of the inputs and the settings that it was made from */
    bool standard;        /* we chose its name, not the user */
    uint64_t job;         /* a hash of the name of the job that made it */
    bool left_over; /* no longer one of the results, but ours, and so never text to learn from */
};

struct manifest {
    const char *directory;
    struct result *results;
    size_t count, capacity;
};

/* If it is missing or damaged, report.json gives the paths alone: enough to warn, not to delete. */
struct manifest manifest_read(const char *out_directory);
void manifest_write(const struct manifest *manifest);
/* Copies the path. */
void manifest_add(struct manifest *manifest, struct result result);
const struct result *manifest_find(const struct manifest *manifest, const char *path);
/* Whether we made the file at this real path: a result of any run in DIR, or one of the reports. */
bool manifest_covers(const struct manifest *manifest, const char *path);
/* The path relative to the output directory, or as it is if it lies outside. */
const char *manifest_short_path(const struct manifest *manifest, const char *path);
void manifest_free(struct manifest *manifest);

#endif
