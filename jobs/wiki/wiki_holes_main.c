#include "common/options.h"
#include "jobs/wiki/hole_list.h"

int main(int argc, char **argv)
{
    const char *text = NULL, *holes = NULL, *tokenizer = "words", *output = NULL;
    const struct option_spec options[] = {
        {"--text FILE", OPTION_TEXT, &text, REQUIRED, "from wiki-join"},
        {"--holes FILE", OPTION_TEXT, &holes, REQUIRED, "from wiki-join"},
        {"--tokenizer NAME", OPTION_TEXT, &tokenizer, OPTIONAL, "words, whitespace or legacy"},
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "the text to write"},
    };
    const struct command_spec command = {
        .usage = "wiki-holes --text FILE --holes FILE --output FILE [--tokenizer NAME]",
        .summary = "Marks the holes in a wiki's prose, so that no n-gram joins their two sides.",
        .example = "wiki-holes --text clean.txt --holes holes --output marked.txt",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    hole_list_mark(holes, text, tokenizer, output);
    return 0;
}
