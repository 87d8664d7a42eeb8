#include "scorer/tables/score.h"

int main(int argc, char **argv)
{
    static struct score_settings settings = {.suggestions = SUGGESTION_DEFAULTS};
    const struct option_spec options[] = {
        MERGED_MODEL_OPTIONS(settings.model),
        SUGGESTION_OPTIONS(settings.suggestions),
        {"--output PREFIX", OPTION_TEXT, &settings.prefix, REQUIRED, "writes PREFIX.2 to PREFIX.N"},
        BORDERS_OPTION(settings.borders_path),
        {"--priorities", OPTION_FLAG, &settings.with_priorities, OPTIONAL,
         "also PREFIX.sizes, for assemble --max-size"},
    };
    const struct command_spec command = {
        .usage = "score --vocabulary FILE --totals FILE --shards PREFIX --output PREFIX [FLAGS]",
        .summary = "Finds the best followers of each context of one shard.",
        .example =
            "score --vocabulary vocabulary --totals totals --shards shards/0 --output fragments/0",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    suggestion_flags_check(&settings.suggestions);
    score_shard(&settings);
    return 0;
}
