#include "common/fail.h"
#include "common/input/chunk_plan.h"
#include "common/options.h"
#include "lib/base/bytes.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const char *path = NULL;
    bool with_parts = false;
    const struct option_spec options[] = {
        {"--plan FILE", OPTION_TEXT, &path, REQUIRED, "what split wrote"},
        {"--parts", OPTION_FLAG, &with_parts, OPTIONAL, "first, the number of parts of a result"},
    };
    const struct command_spec command = {
        .usage = "show-plan --plan FILE [--parts]",
        .summary = "Prints a plan's number of shards, then each chunk's bytes, one number a line.",
        .example = "show-plan --plan model/work/input/plan",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    struct chunk_plan plan = chunk_plan_read(path);
    if (with_parts)
        printf("%" PRIu64 "\n", plan.parts);
    printf("%" PRIu64 "\n", plan.shards);
    for (size_t chunk = 0; chunk < plan.chunk_count; chunk++)
        printf("%" PRIu64 "\n", chunk_plan_bytes(&plan, chunk));
    finish_stdout();
    chunk_plan_free(&plan);
}
