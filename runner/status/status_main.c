#include "common/options.h"
#include "common/units.h"
#include "lib/base/bytes.h"
#include "runner/status/status.h"

#include <stdio.h>

static const char *text_in(const json_t *status, const char *name)
{
    const char *text = json_string_value(json_object_get(status, name));
    return text ? text : "";
}

static void print_plainly(const json_t *status)
{
    printf("%s: %s job, stage %s, %.0f%%, last output %s (%s ago)\n", text_in(status, "state"),
           text_in(status, "job"), text_in(status, "stage"),
           100 * json_number_value(json_object_get(status, "progress")),
           text_in(status, "last_output"),
           duration_text(json_number_value(json_object_get(status, "idle_seconds"))).text);
    if (*text_in(status, "message"))
        puts(text_in(status, "message"));
}

int main(int argc, char **argv)
{
    bool as_json = false;
    static struct string_list directories;
    const struct option_spec options[] = {
        {"--json", OPTION_FLAG, &as_json, OPTIONAL, "print one JSON object"},
    };
    const struct command_spec command = {
        .usage = "spillgram status DIR [--json]",
        .summary = "Tells whether the latest job in an output directory is running, done, failed\n"
                   "or stalled, with its stage, its progress and the time of its last output.",
        .example = "spillgram status model --json | jq -r .state",
        COMMAND_OPTIONS(options),
        .operands = &directories,
    };
    options_parse(&command, argc, argv);
    if (directories.count != 1)
        fail_usage("status takes one directory");
    const json_t *status = status_inspect(directories.items[0]);
    if (!status)
        fail("no job has run in %s; name the directory given to --out-dir", directories.items[0]);
    if (as_json) {
        json_dumpf(status, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        print_plainly(status);
    }
    finish_stdout();
}
