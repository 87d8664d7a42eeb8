#include "common/input/real_path.h"

#include "common/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *real_path(const char *path)
{
    static char *directory, *real_directory;
    struct stat status;
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return realpath(path, NULL);
    size_t length = (size_t)(slash - path);
    if (!directory || strlen(directory) != length || memcmp(directory, path, length) != 0) {
        free(directory);
        free(real_directory);
        directory = format_string("%.*s", (int)length, path);
        real_directory = realpath(directory, NULL);
    }
    return real_directory && strcmp(real_directory, "/") != 0
               ? format_string("%s%s", real_directory, slash)
               : realpath(path, NULL);
}
