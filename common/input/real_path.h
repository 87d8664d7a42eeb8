#ifndef COMMON_INPUT_REAL_PATH_H
#define COMMON_INPUT_REAL_PATH_H

/* As realpath(path, NULL) for a file, but it remembers the last directory: in a corpus of tiny
 * files, asking about every directory above each one would cost more than reading it. */
char *real_path(const char *path);

#endif
