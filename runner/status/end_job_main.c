#include "common/files.h"
#include "common/job/layout.h"
#include "common/options.h"
#include "lib/base/bytes.h"
#include "runner/status/status.h"

int main(int argc, char **argv)
{
    const char *out_directory = NULL, *message = NULL;
    const struct option_spec options[] = {
        {"--out-dir DIR", OPTION_TEXT, &out_directory, REQUIRED, "the output directory"},
        {"--failure TEXT", OPTION_TEXT, &message, OPTIONAL, "why the job failed, if it did"},
    };
    const struct command_spec command = {
        .usage = "end-job --out-dir DIR [--failure TEXT]",
        .summary = "Marks a running job as done or failed, and removes " RUN_DIRECTORY ".",
        .example = "end-job --out-dir out --failure 'ended by signal 15'",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    remove_tree(RUN_DIRECTORY);
    status_open(out_directory);
    status_end(message ? "failed" : "done", message ? message : "");
}
