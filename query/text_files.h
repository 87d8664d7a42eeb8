/* The texts that --input names, one after another, for a command that has no work directory. A
 * pipe, or a file that is compressed or in another encoding, passes through a file in $TMPDIR. */
#ifndef QUERY_TEXT_FILES_H
#define QUERY_TEXT_FILES_H

#include "common/mapped_file.h"

struct text_files {
    const char *encoding; /* NULL for UTF-8 */
    /* `name` is for messages. */
    void (*visit)(void *context, const struct mapped_file *text, const char *name);
    void *context;
};

/* `argument` is a file, a directory or "-". Directories are walked as a run walks them. */
void text_files_visit(const struct text_files *files, const char *argument);

#endif
