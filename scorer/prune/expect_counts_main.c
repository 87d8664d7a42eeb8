#include "scorer/prune/expected_counts.h"

int main(int argc, char **argv)
{
    static struct prune_source_flags flags;
    static struct string_list earlier;
    const char *prefix = NULL;
    uint64_t order = 0, most_ngrams = UINT64_MAX;
    const struct option_spec options[] = {
        {"--description PREFIX", OPTION_TEXT, &flags.description, REQUIRED, "the model"},
        {"--order N", OPTION_NUMBER, &order, REQUIRED, "the highest to count"},
        {"--earlier FILE...", OPTION_LIST, &earlier, OPTIONAL, "from order 3: of the order below"},
        {"--max-ngrams N", OPTION_NUMBER, &most_ngrams, OPTIONAL, "the most to be kept"},
        {"--output PREFIX", OPTION_TEXT, &prefix, REQUIRED, "for find-candidates"},
        {"--memory SIZE", OPTION_SIZE, &flags.memory_bytes, OPTIONAL, "this task's share (512M)"},
    };
    const struct command_spec command = {
        .usage = "expect-counts --description PREFIX --order N [--earlier FILE...] --output PREFIX",
        .summary = "Works out how often a model's n-grams would occur in text that it wrote.",
        .example =
            "expect-counts --description model --order 3 --earlier two.1 two.2 --output three",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct prune_source source;
    options_check_range("--max-ngrams", most_ngrams, 1, UINT64_MAX);
    prune_source_open(&source, &flags);
    options_check_range("--order", order, earlier.count + 1, source.settings.order);
    expected_counts_write(&source, &earlier, (unsigned)order, most_ngrams, prefix);
    prune_source_close(&source);
    return 0;
}
