/* The borders file, which says where the parts of common/grams/parts.h meet. It is a block file of
 * varints: the number of parts, and the first word of each but the first. */
#ifndef COMMON_MODEL_PART_BORDERS_H
#define COMMON_MODEL_PART_BORDERS_H

#include "common/grams/parts.h"
#include "common/model/vocabulary.h"

/* Gives the parts about equal shares of the corpus. Some may be empty. */
void part_borders_write(const char *path, const struct vocabulary *vocabulary, size_t part_count);
/* Without a path, there is one part. */
struct part_borders part_borders_read(const char *path);

/* Rows for a program's table of options. */
// clang-format off
#define BORDERS_OPTION(path) \
    {"--borders FILE", OPTION_TEXT, &(path), OPTIONAL, "from cut-parts, if results are written in parts"}
#define PART_OPTION(part) \
    {"--part N", OPTION_NUMBER, &(part), OPTIONAL, "which of those parts, from 0 (0)"}
// clang-format on

#endif
