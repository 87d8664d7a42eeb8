/* Runs a task's program in the current directory and watches it, here or on another host. */
#ifndef RUNNER_EXECUTE_PROGRAM_H
#define RUNNER_EXECUTE_PROGRAM_H

#include "common/progress.h"
#include "lib/base/bytes.h"

struct program {
    const char *bin_directory; /* where the program is, unless its path is absolute */
    struct text command;       /* words, each ended by a NUL */
    const char *input_path;    /* its stdin, or "" */
    /* Called several times a second. It may exit, which ends the program too. */
    void (*observe)(void *context, struct progress progress, uint64_t memory_bytes);
    void *context;
};

struct program_result {
    int status; /* 128 plus the signal, if one ended it */
    double cpu_seconds;
    uint64_t peak_memory_bytes; /* anonymous, with its children's; sampled */
    char *output, *messages;    /* its stdout and stderr */
};

struct program_result program_run(const struct program *program);
void program_result_free(struct program_result *result);

#endif
