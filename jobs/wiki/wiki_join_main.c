#include "common/task_report.h"
#include "jobs/wiki/join.h"
#include "lib/base/bytes.h"

int main(int argc, char **argv)
{
    static struct join_options join = {.memory_bytes = 1 << 30};
    const struct option_spec options[] = {
        {"--pieces FILE...", OPTION_LIST, &join.piece_paths, REQUIRED,
         "from wiki-extract, in order"},
        {"--allow-partial", OPTION_FLAG, &join.allow_partial, OPTIONAL,
         "use a broken dump's pages up to its first fault"},
        {"--output FILE", OPTION_TEXT, &join.text_path, REQUIRED, "the text to write"},
        {"--holes FILE", OPTION_TEXT, &join.holes_path, REQUIRED, "its holes, for wiki-holes"},
        {"--memory SIZE", OPTION_SIZE, &join.memory_bytes, OPTIONAL, "to match up pages (1G)"},
    };
    const struct command_spec command = {
        .usage = "wiki-join --pieces FILE... --output FILE --holes FILE [--allow-partial]",
        .summary = "Joins the prose of the pieces of MediaWiki dumps, and reports a broken dump.",
        .example = "wiki-join --pieces a.text b.text --output clean.txt --holes holes",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    wiki_join(&join);
    task_report_print();
    return 0;
}
