#include "scorer/prune/rank.h"

int main(int argc, char **argv)
{
    static struct prune_source_flags flags;
    static struct string_list candidates;
    const char *prefix = NULL;
    uint64_t most_ngrams = 0;
    const struct option_spec options[] = {
        PRUNE_SOURCE_OPTIONS(flags),
        {"--candidates PREFIX...", OPTION_LIST, &candidates, REQUIRED, "from find-candidates"},
        {"--max-ngrams N", OPTION_NUMBER, &most_ngrams, REQUIRED, "the most to be kept"},
        {"--output PREFIX", OPTION_TEXT, &prefix, REQUIRED, "for keep-ngrams or fit-pack"},
    };
    const struct command_spec command = {
        .usage = "rank-ngrams SOURCE --candidates PREFIX... --max-ngrams N --output PREFIX",
        .summary = "Ranks the n-grams so that each comes after its prefix and its suffix.",
        .example = "rank-ngrams --vocabulary vocabulary --totals totals --candidates candidates "
                   "--max-ngrams 750000 --output ranked",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    struct prune_source source;
    prune_source_open(&source, &flags);
    rank_ngrams(&source, candidates, most_ngrams, prefix);
    prune_source_close(&source);
    return 0;
}
