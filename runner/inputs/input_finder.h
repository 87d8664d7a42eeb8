/* Turns the arguments of --input into the list of inputs (input_list.h). What cannot be read twice,
 * such as a pipe, is copied into the work directory first. */
#ifndef RUNNER_INPUTS_INPUT_FINDER_H
#define RUNNER_INPUTS_INPUT_FINDER_H

#include "common/options.h"

struct input_search {
    const char *base_directory; /* of the arguments that are relative */
    const char *out_directory;
    uint64_t threads, stall_seconds;
    bool skip_hashes;
    bool compress_pipes; /* plain bytes from a pipe are stored through zstd */
};

void input_finder_run(const struct input_search *search, const struct string_list *arguments);

#endif
