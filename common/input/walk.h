/* The one walk over what --input names. A directory gives its files in byte order, without hidden
 * and special files and without what spillgram wrote. Anything else is taken as it is named. */
#ifndef COMMON_INPUT_WALK_H
#define COMMON_INPUT_WALK_H

#include "common/string_list.h"

#include <stdbool.h>

struct input_walk {
    /* `path` suits input_open(), and may be "-" or a pipe. `name` is for messages. */
    void (*visit)(void *context, const char *path, const char *name);
    void *context;
    const char *base_directory; /* of relative arguments; NULL for the current one */
    const char *out_directory;  /* optional: of the job or the model, whose results are no input */
    void (*warn)(const char *format, ...); /* NULL for stderr */
};

/* Fails if there are arguments, but they hold no file. */
void input_walk(const struct input_walk *walk, const struct string_list *arguments);

#endif
