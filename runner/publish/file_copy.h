/* Gives a file a second name, by a hard link where the file systems allow one. */
#ifndef RUNNER_PUBLISH_FILE_COPY_H
#define RUNNER_PUBLISH_FILE_COPY_H

#include "common/output_file.h"

/* Returns `to` as a paused output, for the caller to commit. */
struct output_file *file_copy_or_link(const char *from, const char *to);

#endif
