/* How a file is compressed, told by its first bytes and never by its name. */
#ifndef COMMON_INPUT_COMPRESSION_H
#define COMMON_INPUT_COMPRESSION_H

#include "lib/base/bytes.h"

enum compression {
    COMPRESSION_PLAIN,
    COMPRESSION_GZIP,
    COMPRESSION_BZIP2,
    COMPRESSION_XZ,
    COMPRESSION_ZSTD,
};

enum {
    COMPRESSION_HEAD_BYTES = 10,
    ARCHIVE_HEAD_BYTES = 265,
};

/* `head` is the file's first COMPRESSION_HEAD_BYTES, or all of it. */
enum compression compression_of(struct text head);
const char *compression_name(enum compression compression);
/* The reverse; any other name is a usage error. */
enum compression compression_named(const char *name);
struct text compression_without_suffix(const char *name);
/* Fails if a file that is named as compressed ends before its signature would. */
void compression_refuse_stub(const char *name, uint64_t size_bytes);
/* Fails if the first ARCHIVE_HEAD_BYTES are a tar, zip or 7z file's, which could pass as text. */
void compression_refuse_archive(struct text head, const char *name);

#endif
