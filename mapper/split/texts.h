/* The texts of a job, as those who plan its chunks see them. */
#ifndef MAPPER_SPLIT_TEXTS_H
#define MAPPER_SPLIT_TEXTS_H

#include "common/input/reader.h"

struct job_text {
    struct slice file;      /* all of it */
    uint64_t plain_bytes;   /* a guess, if it is compressed */
    uint64_t memory_needed; /* to read it; only if that is 0 can it be cut */
};

struct job_texts {
    struct job_text *items;
    size_t count;
    uint64_t plain_bytes;
};

/* If `paths` is empty, they are on stdin. There each is followed by the user's name for
 * it, and both end in a NUL. Without `settings`, every text counts as plain. */
struct job_texts job_texts_survey(struct string_list paths, const struct input_settings *settings);

#endif
