#include "common/model/merged_model.h"
#include "scorer/export/counts_tsv.h"

int main(int argc, char **argv)
{
    static struct string_list shards;
    const char *vocabulary_path = NULL, *path = NULL;
    uint64_t order = 0, model_order = 3, memory_bytes = DEFAULT_TASK_MEMORY;
    const struct option_spec options[] = {
        {"--vocabulary FILE", OPTION_TEXT, &vocabulary_path, REQUIRED, "from merge-vocabulary"},
        {"--shards PREFIX...", OPTION_LIST, &shards, REQUIRED, "from reconcile, in order"},
        {"--order N", OPTION_NUMBER, &order, REQUIRED, "of the n-grams to write"},
        {"--model-order N", OPTION_NUMBER, &model_order, OPTIONAL, "as it was counted (3)"},
        {"--output FILE", OPTION_TEXT, &path, REQUIRED, "the TSV file"},
        {"--memory SIZE", OPTION_SIZE, &memory_bytes, OPTIONAL, "this task's share (512M)"},
    };
    const struct command_spec command = {
        .usage =
            "export-counts --vocabulary FILE --shards PREFIX... --order N --output FILE [FLAGS]",
        .summary = "Writes the counts of one order as sorted lines: the words, a tab, the count.",
        .example =
            "export-counts --vocabulary vocabulary --shards shards/0 --order 2 --output 2grams.tsv",
        COMMAND_OPTIONS(options)};
    options_parse(&command, argc, argv);
    options_check_range("--model-order", model_order, MIN_ORDER, MAX_ORDER);
    options_check_range("--order", order, 1, model_order);
    struct vocabulary vocabulary = vocabulary_open(vocabulary_path);
    struct shard_set set = {&vocabulary, shards.items, shards.count,
                            .model_order = (unsigned)model_order};
    counts_tsv_write(set, (unsigned)order, memory_bytes, path);
    vocabulary_close(&vocabulary);
    return 0;
}
