/* A text writer whose bytes a second thread hands to the kernel. For a big table that takes as long
 * as formatting it, at a time when the job has a core to spare. */
#ifndef SCORER_TABLES_BACKGROUND_WRITER_H
#define SCORER_TABLES_BACKGROUND_WRITER_H

#include "common/text_writer.h"

struct text_writer background_writer_create(const char *path);
void background_writer_commit(struct text_writer *writer);

#endif
