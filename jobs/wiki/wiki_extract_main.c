#include "common/options.h"
#include "common/task_report.h"
#include "jobs/wiki/extract.h"

int main(int argc, char **argv)
{
    static struct slice_list slice;
    const char *compression = "plain", *piece = NULL, *prologue = NULL, *output = NULL;
    const char *rules = NULL, *locale = "en";
    uint64_t memory_bytes = 1 << 30;
    const struct option_spec options[] = {
        {"--slice PATH NAME OFFSET LENGTH", OPTION_SLICE, &slice, REQUIRED, "the piece's bytes"},
        {"--compression KIND", OPTION_TEXT, &compression, OPTIONAL,
         "plain, gzip, bzip2, xz or zstd"},
        {"--piece PIECE", OPTION_TEXT, &piece, REQUIRED, "the last word of its line in the plan"},
        {"--prologue FILE", OPTION_TEXT, &prologue, REQUIRED, "from wiki-split"},
        {"--templates FILE", OPTION_TEXT, &rules, OPTIONAL, "more rules for templates"},
        {"--locale TAG", OPTION_TEXT, &locale, OPTIONAL, "the language, if the dump says en"},
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "written with FILE.pages, for wiki-join"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "for xz or zstd (1G)"},
    };
    const struct command_spec command = {
        .usage = "wiki-extract --slice PATH NAME OFFSET LENGTH --piece PIECE --prologue FILE "
                 "--output FILE",
        .summary = "Turns one piece of a MediaWiki dump into prose.",
        .example = "wiki-extract --slice a.xml a.xml 0 5000 --piece 1,1,0,0,0,0 --prologue "
                   "a.prologue --output a.text",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    options_check_range("the number of --slice", slice.count, 1, 1);
    struct piece_input input = {.slice = slice.items[0],
                                .compression = compression_named(compression),
                                .piece = piece_from_word(piece),
                                .memory_bytes = memory_bytes};
    wiki_extract(&input, prologue, rules, locale, output);
    task_report_print();
    return 0;
}
