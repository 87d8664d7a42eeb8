#include "runner/remote/file_head.h"

#include "common/mapped_file.h"
#include "mapper/stats/row.h"

#include <ctype.h>

/* Above what mapper/stats/dialect.c looks at. It passes any number of comments and blank lines. */
enum {
    DIALECT_LINES = 1100,
    DIALECT_LEAST_BYTES = 4096,
};

static bool has_content(struct text line)
{
    for (size_t i = 0; i < line.length && line.bytes[0] != '#'; i++)
        if (isalnum((unsigned char)line.bytes[i]))
            return true;
    return false;
}

uint64_t file_head_bytes(const char *program, const char *path)
{
    if (strcmp(program, "stats-count") != 0)
        return 0;
    struct mapped_file file = mapped_file_open(path);
    const char *cursor = file.bytes, *end = cursor + file.length;
    for (size_t lines = 0; cursor < end && lines < DIALECT_LINES;)
        lines += has_content(row_take_line(&cursor, end));
    uint64_t bytes =
        min_u64(max_u64((uint64_t)(cursor - file.bytes), DIALECT_LEAST_BYTES), file.length);
    mapped_file_close(&file);
    return bytes;
}
