/* The user's rules for templates, as --templates names them. */
#ifndef JOBS_WIKI_RULES_FILE_H
#define JOBS_WIKI_RULES_FILE_H

#include "common/buffer.h"

/* Appends the file to `rules`. A file that is too large, or has a bad line, ends the program. */
void rules_file_read(const char *path, struct buffer *rules);
/* Checks the file, and copies it to where other hosts can be given it. */
void rules_file_copy(const char *path, const char *copy_path);

#endif
