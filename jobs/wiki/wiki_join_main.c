#include "common/task_report.h"
#include "jobs/wiki/join.h"
#include "lib/base/bytes.h"

int main(int argc, char **argv)
{
    static struct string_list pieces;
    const char *output = NULL;
    bool allow_partial = false;
    const struct option_spec options[] = {
        {"--pieces FILE...", OPTION_LIST, &pieces, REQUIRED, "from wiki-extract, in order"},
        {"--allow-partial", OPTION_FLAG, &allow_partial, OPTIONAL,
         "use a broken dump's pages up to its first fault"},
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "the text to write"},
    };
    const struct command_spec command = {
        .usage = "wiki-join --pieces FILE... --output FILE [--allow-partial]",
        .summary = "Joins the prose of the pieces of MediaWiki dumps, and reports a broken dump.",
        .example = "wiki-join --pieces a.text b.text --output clean.txt",
        .options = options,
        .option_count = LENGTH_OF(options),
    };
    options_parse(&command, argc, argv);
    wiki_join(pieces, allow_partial, output);
    task_report_print();
    return 0;
}
