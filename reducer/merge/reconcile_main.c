#include "common/model/merged_model.h"
#include "reducer/merge/reconcile.h"

int main(int argc, char **argv)
{
    static struct reconcile_settings settings = {
        .order = 3, .shard_count = 1, .memory_bytes = DEFAULT_TASK_MEMORY};
    const struct option_spec options[] = {
        {"--runs FILE...", OPTION_LIST, &settings.run_files, REQUIRED,
         "from count, in the input's order"},
        {"--shards N", OPTION_NUMBER, &settings.shard_count, OPTIONAL,
         "how many each of those files holds (1)"},
        {"--shard N", OPTION_NUMBER, &settings.shard, OPTIONAL, "the one to merge, from 0 (0)"},
        {"--vocabulary FILE", OPTION_TEXT, &settings.vocabulary_path, REQUIRED,
         "from merge-vocabulary"},
        {"--maps FILE", OPTION_TEXT, &settings.maps_path, REQUIRED, "from merge-vocabulary"},
        BORDERS_OPTION(settings.borders_path),
        {"--output PREFIX", OPTION_TEXT, &settings.prefix, REQUIRED, "writes PREFIX.1 to PREFIX.N"},
        {"--order N", OPTION_NUMBER, &settings.order, OPTIONAL, "as it was counted (3)"},
        {"--memory SIZE", OPTION_SIZE, &settings.memory_bytes, OPTIONAL,
         "this task's share (512M)"},
    };
    const struct command_spec command = {
        .usage = "reconcile --runs FILE... --vocabulary FILE --maps FILE --output PREFIX [FLAGS]",
        .summary =
            "Merges the sorted runs of one shard and derives the counts of the lower orders.",
        .example =
            "reconcile --runs runs/*.0000 --vocabulary vocabulary --maps maps --output shards/0",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--order", settings.order, MIN_ORDER, MAX_ORDER);
    options_check_range("--shards", settings.shard_count, 1, MAX_SHARDS);
    options_check_range("--shard", settings.shard, 0, settings.shard_count - 1);
    reconcile_shard(&settings);
    return 0;
}
