/* A text writer whose bytes pass through gzip on their way to an output file. */
#ifndef SCORER_EXPORT_GZIP_WRITER_H
#define SCORER_EXPORT_GZIP_WRITER_H

#include "common/text_writer.h"

struct text_writer gzip_writer_create(const char *path);

#endif
