/* The user's inputs as plain files, each with the hash of its content. The list is a
 * file of records (records.h), which the planner reads. */
#ifndef RUNNER_INPUTS_INPUT_LIST_H
#define RUNNER_INPUTS_INPUT_LIST_H

#include "common/input/compression.h"
#include "common/job/content_hash.h"
#include "common/job/records.h"

struct input {
    const char *path; /* where it can be read from the work directory */
    const char *name; /* what the user calls it */
    enum compression compression;
    struct content content;
    uint64_t stamp;
};

void input_list_put(struct buffer *list, const struct input *input);
void input_list_read(void (*visit)(void *context, const struct input *input), void *context);

#endif
