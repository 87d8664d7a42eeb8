/* The text file that an export writes, and the flags that describe it. */
#ifndef SCORER_EXPORT_EXPORT_FILE_H
#define SCORER_EXPORT_EXPORT_FILE_H

#include "common/options.h"
#include "scorer/background_writer.h"
#include "scorer/export/gzip_writer.h"

struct export_file {
    const char *path;
    bool gzip, second_core;
};

// clang-format off
#define EXPORT_FILE_OPTIONS(file) \
    {"--gzip", OPTION_FLAG, &(file).gzip, OPTIONAL, "compress it"}, \
    {"--second-core", OPTION_FLAG, &(file).second_core, OPTIONAL, "write it in a thread of its own"}, \
    {"--output FILE", OPTION_TEXT, &(file).path, REQUIRED, "the file to write"}
// clang-format on

static inline struct text_writer export_file_create(const struct export_file *file)
{
    if (file->second_core && !file->gzip)
        return background_writer_create(file->path);
    struct text_writer out = (file->gzip ? gzip_writer_create : text_writer_create)(file->path);
    return file->second_core ? background_writer_around(out) : out;
}

#endif
