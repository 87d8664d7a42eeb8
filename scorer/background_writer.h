/* A text writer whose bytes a second thread hands to the kernel. For a big file that takes as long
 * as formatting it, at a time when the job has a core to spare. */
#ifndef SCORER_BACKGROUND_WRITER_H
#define SCORER_BACKGROUND_WRITER_H

#include "common/text_writer.h"

struct text_writer background_writer_create(const char *path);
/* The thread does the work of `inner`, such as compressing. Nothing may have been put in it. */
struct text_writer background_writer_around(struct text_writer inner);

#endif
