/* How a file is compressed, told by its first bytes and never by its name. */
#ifndef MAPPER_INPUT_PACKING_H
#define MAPPER_INPUT_PACKING_H

#include "common/bytes.h"

enum packing {
    PACKING_PLAIN,
    PACKING_GZIP,
    PACKING_BZIP2,
    PACKING_XZ,
    PACKING_ZSTD,
};

enum {
    PACKING_HEAD_BYTES = 10,
    ARCHIVE_HEAD_BYTES = 265,
};

/* `head` is the file's first PACKING_HEAD_BYTES, or all of it. */
enum packing packing_of(struct text head);
/* Also the name of the program that unpacks it. */
const char *packing_name(enum packing packing);
/* The reverse; any other name is a usage error. */
enum packing packing_named(const char *name);
/* Whether a file that is named as compressed ends before its signature would. */
bool packing_is_cut_short(const char *name, uint64_t size_bytes);
/* Fails if the first ARCHIVE_HEAD_BYTES are a tar or zip file's, whose headers would pass as text.
 */
void packing_refuse_archive(struct text head, const char *name);

#endif
