/* The runner's small lasting files: markers, the ledger and the manifest. Each opens with the line
 * "spillgram-KIND VERSION CHECKSUM", whose 16 hex digits cover the rest of the file. */
#ifndef RUNNER_PLAN_SEALED_FILE_H
#define RUNNER_PLAN_SEALED_FILE_H

#include "lib/base/bytes.h"

/* `format` is "KIND VERSION". The caller syncs the directory, if the rename must last. */
void sealed_file_write(const char *path, const char *format, struct text payload);
/* Returns the payload and a NUL, to free(); or NULL for a file that is missing, damaged or of
 * another format. */
char *sealed_file_read(const char *path, const char *format, size_t *length);

/* Replaces a file in one step, but need not survive a power cut. Returns false with errno set. */
bool replace_file_unsynced(const char *path, struct text content);

#endif
