#include "common/options.h"
#include "jobs/wiki/rules_file.h"
#include "jobs/wiki/split.h"

int main(int argc, char **argv)
{
    static struct slice_list dump;
    const char *compression = "plain", *plan = NULL, *prologue = NULL;
    const char *rules = NULL, *rules_copy = "templates";
    uint64_t piece_bytes = 0, memory_bytes = 1 << 30;
    const struct option_spec options[] = {
        {"--slice PATH NAME OFFSET LENGTH", OPTION_SLICE, &dump, REQUIRED, "the whole dump"},
        {"--compression KIND", OPTION_TEXT, &compression, OPTIONAL,
         "plain, gzip, bzip2, xz or zstd"},
        {"--piece-size SIZE", OPTION_SIZE, &piece_bytes, OPTIONAL, "bytes of the file per piece"},
        {"--plan FILE", OPTION_TEXT, &plan, REQUIRED, "the list of pieces to write"},
        {"--prologue FILE", OPTION_TEXT, &prologue, REQUIRED, "the dump's siteinfo, to write"},
        {"--templates FILE", OPTION_TEXT, &rules, OPTIONAL, "rules to check, and to copy"},
        {"--templates-copy FILE", OPTION_TEXT, &rules_copy, OPTIONAL, "the copy (templates)"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "for xz or zstd (1G)"},
    };
    const struct command_spec command = {
        .usage = "wiki-split --slice PATH NAME OFFSET LENGTH --plan FILE --prologue FILE",
        .summary = "Plans the pieces of a MediaWiki dump that wiki-extract can read side by side.",
        .example = "wiki-split --slice a.xml a.xml 0 90000000 --plan a.plan --prologue a.prologue",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    options_check_range("the number of --slice", dump.count, 1, 1);
    if (rules)
        rules_file_copy(rules, rules_copy);
    wiki_split(dump.items[0], compression_named(compression), piece_bytes, memory_bytes, plan,
               prologue);
    return 0;
}
