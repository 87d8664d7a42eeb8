#include "common/model/model_id.h"
#include "common/options.h"
#include "common/task_report.h"
#include "scorer/export/sqlite/counts.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    const char *vocabulary_path, *output, *settings = "";
    static struct string_list shards;
    uint64_t order, memory_bytes = 1 << 30;
    const struct option_spec options[] = {
        {"--vocabulary FILE", OPTION_TEXT, &vocabulary_path, REQUIRED, "from merge-vocabulary"},
        {"--shards PREFIX...", OPTION_LIST, &shards, REQUIRED, "from reconcile, in order"},
        {"--order N", OPTION_NUMBER, &order, REQUIRED, "the order that the shards were counted at"},
        MODEL_SETTINGS_OPTION(settings),
        {"--output FILE", OPTION_TEXT, &output, REQUIRED, "the database to write"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL,
         "it needs 32 bytes for each follower of one context (1G)"},
    };
    const struct command_spec command = {
        .usage = "load-counts FLAG...",
        .summary = "Writes the words and the counts of merged shards as an SQLite database.",
        .example = "load-counts --vocabulary vocabulary --shards shard0 shard1 --order 3 "
                   "--output counts.sqlite",
        COMMAND_OPTIONS(options),
    };
    options_parse(&command, argc, argv);
    options_check_range("--order", order, MIN_ORDER, MAX_TABLE_ORDER);

    struct vocabulary vocabulary = vocabulary_open(vocabulary_path);
    struct shard_set set = {&vocabulary, shards.items, shards.count,
                            .model_order = (unsigned)order};
    char *model_id = model_id_of(set, settings);
    counts_load(set, model_id, memory_bytes, output);
    free(model_id);
    vocabulary_close(&vocabulary);
    task_report_print();
    return 0;
}
