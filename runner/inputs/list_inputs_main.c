#include "common/files.h"
#include "common/job/content_hash.h"
#include "common/job/layout.h"
#include "common/memory.h"
#include "lib/base/bytes.h"
#include "runner/execute/system.h"
#include "runner/inputs/input_finder.h"
#include "runner/inputs/stream_copy.h"
#include "runner/status/status.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    struct input_search search = {.threads = 1, .stall_seconds = UINT64_MAX};
    const char *names_path = NULL;
    static struct string_list side_files;
    const struct option_spec options[] = {
        {"--names FILE", OPTION_TEXT, &names_path, REQUIRED, "the inputs, each ended by a NUL"},
        {"--base-dir DIR", OPTION_TEXT, &search.base_directory, REQUIRED, "of relative names"},
        {"--out-dir DIR", OPTION_TEXT, &search.out_directory, REQUIRED, "its results are no input"},
        {"--threads N", OPTION_NUMBER, &search.threads, OPTIONAL, "for hashing"},
        {"--stall-seconds N", OPTION_NUMBER, &search.stall_seconds, OPTIONAL, "to wait for a pipe"},
        {"--skip-hashes", OPTION_FLAG, &search.skip_hashes, OPTIONAL, "nothing will be resumed"},
        {"--compress-pipes", OPTION_FLAG, &search.compress_pipes, OPTIONAL,
         "store pipes compressed"},
        {"--side-files PATH...", OPTION_LIST, &side_files, OPTIONAL,
         "pipes to store as " RUN_DIRECTORY "/side-0..."},
    };
    const struct command_spec command = {
        .usage = "list-inputs --names FILE --base-dir DIR --out-dir DIR [OPTION...]",
        .summary = "Finds and hashes a job's input files, and lists them in " INPUTS_PATH ".",
        .example = "list-inputs --names names --base-dir /data --out-dir /data/model",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    job_helper_start();
    status_open(search.out_directory);
    content_hash_set_heartbeat(status_heartbeat);

    for (size_t i = 0; i < side_files.count; i++) {
        const char *path = side_files.items[i];
        char *copy = format_string(RUN_DIRECTORY "/side-%zu", i);
        stream_copy(&(struct stream){path, path, search.stall_seconds}, copy, false);
        free(copy);
    }
    size_t length;
    char *bytes = read_whole_file(names_path, &length);
    if (!bytes)
        fail_errno("cannot read %s", names_path);
    struct string_list names = string_list_of(bytes, length);
    input_finder_run(&search, &names);
    free(names.items);
    free(bytes);
}
