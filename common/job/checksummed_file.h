/* The runner's small lasting files: markers, the ledger and the manifest. Each opens with the line
 * "spillgram-KIND VERSION CHECKSUM", whose 16 hex digits cover the rest of the file. */
#ifndef COMMON_JOB_CHECKSUMMED_FILE_H
#define COMMON_JOB_CHECKSUMMED_FILE_H

#include "lib/base/bytes.h"

/* `format` is "KIND VERSION". The caller syncs the directory, if the rename must last. */
void checksummed_file_write(const char *path, const char *format, struct text payload);
/* Returns the payload and a NUL, to free(); or NULL for a file that is missing, damaged or of
 * another format. */
char *checksummed_file_read(const char *path, const char *format, size_t *length);

#endif
