/* Where a result goes: a regular file, which is replaced by a rename, or a stream, which is written
 * to. Links are followed, and neither a link nor a device is ever replaced. */
#ifndef RUNNER_PUBLISH_DESTINATION_H
#define RUNNER_PUBLISH_DESTINATION_H

#include "common/output_file.h"

#include <stdbool.h>

struct destination {
    char *path; /* free of links, or "/proc/self/fd/N" for a descriptor of the job's; to free() */
    bool is_stream;
};

/* Takes an absolute path, and makes its missing directories. Fails if it cannot be written. */
struct destination destination_resolve(const char *path);
/* Copies a file to a stream. The job ends as stalled if that takes nothing for `stall_seconds`. */
void destination_stream(const char *from, const char *path, uint64_t stall_seconds);
/* Gives a new file the owner and the permissions of the one that it will replace, if there is one.
 */
void destination_keep_permissions(struct output_file *file);

#endif
