#include "common/input/decompressor.h"

#include "common/child.h"
#include "common/fail.h"
#include "common/files.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    OWN_MEMORY_BYTES = 4 << 20,
    ZSTD_MAX_WINDOW_MEGABYTES = 2048,
    STATUS_NOT_STARTED = 127,
};

struct decompressor decompressor_start(enum compression compression,
                                       struct decompressor_limits limits, int input, int output)
{
    /* Options in these could change what the programs write. */
    static const char *const variables[] = {"GZIP", "BZIP", "BZIP2", "XZ_OPT", "XZ_DEFAULTS"};
    for (size_t i = 0; i < LENGTH_OF(variables); i++)
        unsetenv(variables[i]);
    uint64_t megabytes =
        (max_u64(limits.memory_bytes, 2 * OWN_MEMORY_BYTES) - OWN_MEMORY_BYTES) >> 20;
    char limit[64], threads[64];
    const char *argv[] = {compression_name(compression), "-dc", NULL, NULL, NULL};
    if (compression == COMPRESSION_XZ) {
        snprintf(limit, sizeof limit, "--memlimit-decompress=%" PRIu64 "MiB", megabytes);
        snprintf(threads, sizeof threads, "--threads=%" PRIu64, max_u64(limits.threads, 1));
        argv[2] = limit;
        argv[3] = threads;
    } else if (compression == COMPRESSION_ZSTD) {
        snprintf(limit, sizeof limit, "--memory=%" PRIu64 "MiB",
                 min_u64(megabytes, ZSTD_MAX_WINDOW_MEGABYTES));
        argv[2] = limit;
    }
    struct decompressor decompressor = {.messages = memory_file_create()};
    decompressor.pid = child_start(argv, input, output, decompressor.messages);
    return decompressor;
}

int decompressor_wait(struct decompressor *decompressor, const char *file_name)
{
    int status = child_wait(decompressor->pid);
    char *messages = memory_file_take(decompressor->messages, NULL);
    const char *line = messages + strspn(messages, "\n");
    snprintf(decompressor->complaint, sizeof decompressor->complaint, "%.*s",
             (int)strcspn(line, "\n"), line);
    bool lacks_memory = strcasestr(messages, "memory") != NULL;
    free(messages);
    if (status > STATUS_NOT_STARTED)
        fail("cannot unpack %s: its decompressor was ended by signal %d; run the command again",
             file_name, status - 128);
    if (status == STATUS_NOT_STARTED || lacks_memory)
        fail("cannot unpack %s (%s); %s", file_name, decompressor->complaint,
             lacks_memory ? "raise --memory" : "run make deps");
    return status;
}

void decompressor_abandon(struct decompressor *decompressor)
{
    kill(decompressor->pid, SIGKILL);
    child_wait(decompressor->pid);
    close(decompressor->messages);
}
