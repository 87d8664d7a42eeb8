#include "common/files.h"
#include "common/job/layout.h"
#include "common/options.h"
#include "lib/base/bytes.h"
#include "runner/execute/system.h"
#include "runner/status/lock.h"
#include "runner/status/status.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    const char *job = NULL, *out_directory = NULL, *work_directory = NULL;
    uint64_t out_lock = 0, work_lock = 0, stall_seconds = 0;
    const struct option_spec options[] = {
        {"--job NAME", OPTION_TEXT, &job, REQUIRED, "for the status"},
        {"--out-dir DIR", OPTION_TEXT, &out_directory, REQUIRED, "the output directory"},
        {"--out-lock FD", OPTION_NUMBER, &out_lock, REQUIRED, "its open lock file"},
        {"--work-dir DIR", OPTION_TEXT, &work_directory, REQUIRED, "the work directory"},
        {"--work-lock FD", OPTION_NUMBER, &work_lock, REQUIRED, "its open lock file"},
        {"--stall-seconds N", OPTION_NUMBER, &stall_seconds, REQUIRED, "for the status"},
    };
    const struct command_spec command = {
        .usage = "begin-job OPTION...",
        .summary =
            "Locks a job's directories for the calling shell, and marks the job as running.\n"
            "It runs in the work directory, and empties " RUN_DIRECTORY ".",
        .example = "begin-job --job stats --out-dir out --out-lock 10 --work-dir out/work "
                   "--work-lock 11 --stall-seconds 60",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    job_helper_start();
    lock_take((int)out_lock, out_directory, getppid());
    lock_take((int)work_lock, work_directory, getppid());
    status_begin(out_directory, job, getppid(), stall_seconds);
    remove_tree(RUN_DIRECTORY);
    if (mkdir(RUN_DIRECTORY, 0777) != 0)
        fail_errno("cannot write in %s", work_directory);
}
