#include "common/cores.h"
#include "common/fail.h"
#include "common/options.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const struct command_spec command = {
        .usage = "count-cores",
        .summary = "Prints how many cores a job may keep busy, which is its default --workers.",
        .example = "taskset -c 0,1 count-cores",
    };
    options_parse(&command, argc, argv);
    printf("%" PRIu64 "\n", count_usable_cores());
    finish_stdout();
}
