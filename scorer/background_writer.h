/* Text writers whose bytes a second thread takes away, for big results. */
#ifndef SCORER_BACKGROUND_WRITER_H
#define SCORER_BACKGROUND_WRITER_H

#include "common/text_writer.h"

/* The job never reads such a file: it is hashed on its way, for the task's report, and it bypasses
 * the page cache, whose fresh pages would cost as much as formatting it. */
struct text_writer background_writer_create(const char *path);
/* The thread does the work of `inner`, such as compressing. Nothing may have been put in it. */
struct text_writer background_writer_around(struct text_writer inner);

#endif
